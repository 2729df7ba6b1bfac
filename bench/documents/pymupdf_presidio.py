"""The peer of measure.mjs for text PDFs: PyMuPDF finds the words, Presidio the values, and PyMuPDF removes them.

It takes the fastest route that we found: all pages in one batch, boxes by offset rather than by search, no labels, no
OCR and no reading back.
"""

import bisect
import json
import resource
import sys
import time

import pymupdf
import tldextract
from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine

# Otherwise the email check fetches a suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)
analyzer = BatchAnalyzerEngine(AnalyzerEngine())


def redact(path):
    document = pymupdf.open(path)
    words = [page.get_text("words") for page in document]
    texts = [" ".join(word[4] for word in page) for page in words]
    results = analyzer.analyze_iterator(texts, language="en", batch_size=32)
    for page, page_words, findings in zip(document, words, results):
        starts = [0]
        for word in page_words:
            starts.append(starts[-1] + len(word[4]) + 1)
        lines = {}
        for number, finding in enumerate(findings):
            for word in page_words[bisect.bisect(starts, finding.start) - 1 : bisect.bisect_left(starts, finding.end)]:
                lines.setdefault((number, word[5], word[6]), pymupdf.Rect(word[:4])).include_rect(word[:4])
        for box in lines.values():
            page.add_redact_annot(box, fill=(0, 0, 0), cross_out=False)
        page.apply_redactions()
    document.set_metadata({})
    document.tobytes(garbage=1, deflate=True)
    return sum(map(len, results))


warm_up, *paths = sys.argv[1:]
redact(warm_up)
cpu, started = time.process_time(), time.perf_counter()
found = sum(map(redact, paths))
times = {"seconds": time.perf_counter() - started, "cpuSeconds": time.process_time() - cpu}
print(json.dumps({**times, "megabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, "found": found}))
