"""Presidio at its best, as a peer of compare.mjs: ORGANIZATION on, threshold 0, batched.

Reads the sets as JSON, and writes the entities with each set's CPU time in each of two passes.
"""

import json
import resource
import sys
import time
from functools import cache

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
    **dict.fromkeys(["PERSON", "PER", "persName"], "PERSON"),
    **dict.fromkeys(["ORG", "orgName"], "ORGANIZATION"),
    **dict.fromkeys(["GPE", "LOC", "FAC", "placeName", "geogName"], "LOCATION"),
    **dict.fromkeys(["DATE", "TIME", "date", "time"], "DATE_TIME"),
    "NORP": "NRP",
}
IGNORED = "CARDINAL EVENT LANGUAGE LAW MISC MONEY ORDINAL PERCENT PRODUCT QUANTITY WORK_OF_ART".split()
MODELS = {
    "en": "en_core_web_lg",
    "de": "de_core_news_lg",
    "ru": "ru_core_news_lg",
    "zh": "zh_core_web_md",
}
# Python compiles nothing, so a little text warms it up.
WARM_UP = 300


@cache
def analyzer_for(language):
    engine = SpacyNlpEngine(
        models=[
            {
                "lang_code": language,
                "model_name": MODELS.get(language, f"{language}_core_news_md"),
            }
        ],
        ner_model_configuration=NerModelConfiguration(
            model_to_presidio_entity_mapping=LABELS, labels_to_ignore=IGNORED
        ),
    )
    return BatchAnalyzerEngine(
        AnalyzerEngine(nlp_engine=engine, default_score_threshold=0, supported_languages=[language])
    )


def analyze(language, texts):
    return analyzer_for(language).analyze_iterator(texts, language=language, batch_size=256)


def entity(text, result):
    def utf16(offset):
        return len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2

    return {
        "type": result.entity_type,
        "utf16Start": utf16(result.start),
        "utf16End": utf16(result.end),
    }


given = json.load(sys.stdin)
languages = {each["language"] for each in given["sets"]}
for language in languages:
    analyzer_for(language)
load_seconds = time.perf_counter() - started
for language in languages:
    analyze(language, given["warmUp"][: WARM_UP // len(languages)])

cpu_seconds = [[], []]
for seconds in cpu_seconds:
    found = []
    for each in given["sets"]:
        before = time.process_time()
        results = analyze(each["language"], each["texts"])
        seconds.append(time.process_time() - before)
        found.append([[entity(text, result) for result in own] for text, own in zip(each["texts"], results)])
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
json.dump(
    {
        "loadSeconds": load_seconds,
        "cpuSeconds": cpu_seconds,
        "megabytes": megabytes,
        "found": found,
    },
    sys.stdout,
)
