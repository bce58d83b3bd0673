"""Fetch a small embedding model, laid out as `ollama create` takes it. Usage: fetch_model.py FOLDER"""

import json
import shutil
import sys
from pathlib import Path

from huggingface_hub import snapshot_download

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FILES = ["model.safetensors", "vocab.txt", "*token*.json", "modules.json", "*config.json"]

folder = Path(sys.argv[1])
snapshot_download(MODEL, local_dir=folder, allow_patterns=FILES, ignore_patterns="data_*")
# Ollama reads no subfolder, so the pooling settings move up beside the model's own.
config = {}
for name in ("config.json", "1_Pooling/config.json"):
    config.update(json.loads((folder / name).read_text()))
(folder / "config.json").write_text(json.dumps(config))
modules = json.loads((folder / "modules.json").read_text())
for module in modules:
    if module["type"].endswith("Pooling"):
        module["path"] = "."
(folder / "modules.json").write_text(json.dumps(modules))
for subfolder in filter(Path.is_dir, list(folder.iterdir())):
    shutil.rmtree(subfolder)
