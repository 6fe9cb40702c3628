#!/bin/sh
# Runs every test: Rust (the engine, the program, and the page in Chromium), then Python.
set -eu
cd "$(dirname "$0")"

cargo test --locked --package headstart-core --package headstart
python/test.sh
