"""Presidio at its best, as a peer of compare.mjs: ORGANIZATION on, threshold 0, batched.

Reads a JSON list of lists of texts, and writes the entities with the CPU time of each of two passes.
"""

import json
import resource
import sys
import time

started = time.perf_counter()

import tldextract
from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
from presidio_analyzer.nlp_engine import NerModelConfiguration, SpacyNlpEngine
from thinc.api import NumpyOps, set_current_ops

# NumPy's OpenBLAS is faster than the BLIS that spaCy brings.
set_current_ops(NumpyOps(use_blis=False))

# Otherwise the email check fetches a suffix list.
tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)

LABELS = {
    "PERSON": "PERSON",
    "ORG": "ORGANIZATION",
    "GPE": "LOCATION",
    "LOC": "LOCATION",
    "FAC": "LOCATION",
    "DATE": "DATE_TIME",
    "TIME": "DATE_TIME",
    "NORP": "NRP",
}
IGNORED = "CARDINAL EVENT LANGUAGE LAW MONEY ORDINAL PERCENT PRODUCT QUANTITY WORK_OF_ART".split()

engine = SpacyNlpEngine(
    models=[{"lang_code": "en", "model_name": "en_core_web_lg"}],
    ner_model_configuration=NerModelConfiguration(model_to_presidio_entity_mapping=LABELS, labels_to_ignore=IGNORED),
)
analyzer = BatchAnalyzerEngine(AnalyzerEngine(nlp_engine=engine, default_score_threshold=0))


def analyze(texts):
    return analyzer.analyze_iterator(texts, language="en", batch_size=256)


def entity(text, result):
    def utf16(offset):
        return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2

    return {"type": result.entity_type, "utf16Start": utf16(result.start), "utf16End": utf16(result.end)}


analyze(["Ana Ruiz lives in Lyon; write to ana@example.com."])
load_seconds = time.perf_counter() - started
sets = json.load(sys.stdin)
cpu_seconds = []
for _ in range(2):
    before = time.process_time()
    results = [analyze(texts) for texts in sets]
    cpu_seconds.append(time.process_time() - before)
found = [[[entity(text, r) for r in each] for text, each in zip(*pair)] for pair in zip(sets, results)]
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
json.dump({"loadSeconds": load_seconds, "cpuSeconds": cpu_seconds, "megabytes": megabytes, "found": found}, sys.stdout)
