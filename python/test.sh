#!/bin/sh
# Checks and tests the Python package, in a virtual environment of its own (.venv).
# Arguments go to pytest. PYTHON names the interpreter, which must be 3.11 or later.
set -eu
cd "$(dirname "$0")/.."

if ! cmp -s python/requirements-dev.txt .venv/requirements-dev.txt; then
    "${PYTHON:-python3}" -m venv --clear .venv
    .venv/bin/pip install --quiet --no-compile --requirement python/requirements-dev.txt
    cp python/requirements-dev.txt .venv/
fi
export VIRTUAL_ENV="$PWD/.venv" PATH="$PWD/.venv/bin:$PATH"

ruff format --check --quiet
ruff check --quiet
mypy

# Some tests compare the package with the program.
cargo build --quiet --locked --package headstart
maturin develop --quiet --locked
HEADSTART="${CARGO_TARGET_DIR:-$PWD/target}/debug/headstart" pytest --quiet "$@"
