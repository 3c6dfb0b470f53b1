"""Lighthouse's mobile scores and the weight of each lesson, behind gzip. The worst is reported."""

import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.hosting import hosted
from tests.node_tools import npm_package
from tests.site.pages import LESSONS
from tests.site.project import ROOT, build


def measure():
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch)
        build(ROOT, "--strict", "--site-dir", scratch).check_returncode()
        return [
            (f"{language}: {name}", *figures)
            for language, folder in [("English", ""), ("Chinese", "zh/")]
            for name, *figures in _worst(site, [folder + page for page in LESSONS])
        ]


def _worst(site, pages):
    html = [len(gzip.compress((site / page).read_bytes(), 6)) for page in pages]
    with hosted(site) as address:
        runs = [lighthouse(address + page) for page in pages]
    performance, accessibility, shift, weight = zip(*runs, strict=True)
    return [
        ("Lighthouse performance, lowest", min(performance), 95),
        ("Lighthouse performance, median", statistics.median(performance), 95),
        ("Lighthouse accessibility, lowest", min(accessibility), 100),
        ("Layout shift, highest", max(shift), 0.05),
        ("HTML, largest (kB)", max(html) / 1000, 100),
        ("First load, largest (kB)", max(weight) / 1000, 350),
    ]


def lighthouse(url):
    """Performance, accessibility, layout shift and bytes transferred."""
    tool = npm_package("lighthouse") or sys.exit("Lighthouse needs npm.")
    flags = ["--headless", "--disable-background-networking", "--disable-component-update"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    command = ["node", tool / "cli/index.js", url, "--quiet", "--output=json"]
    command += ["--only-categories=performance,accessibility", "--no-enable-error-reporting"]
    command += ["--disable-full-page-screenshot", f"--chrome-flags={' '.join(flags)}"]
    chromium = {"CHROME_PATH": shutil.which("chromium") or shutil.which("google-chrome") or ""}
    report = json.loads(subprocess.check_output(command, env=os.environ | chromium))
    scores = [
        100 * report["categories"][name]["score"] for name in ("performance", "accessibility")
    ]
    audits = ("cumulative-layout-shift", "total-byte-weight")
    result = (*scores, *(report["audits"][name]["numericValue"] for name in audits))
    print(url.rpartition("/")[2], *(f"{value:g}" for value in result), file=sys.stderr)
    return result
