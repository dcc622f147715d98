#!/usr/bin/env bash
# Builds the wheel, installs it alone in a new environment, and uses it away from the checkout.
# Needs strace, which refuses and records every attempt to make a socket, from Python or not.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH NUMBA_CACHE_DIR

python3 -m venv venv
venv/bin/pip wheel -q --no-deps "$checkout"
wheel=$(echo joinwright-*.whl)
bytes=$(wc -c <"$wheel")
echo "$wheel: $bytes bytes"
if [ "$bytes" -gt 12000000 ]; then
    echo "The wheel is over 12 MB." >&2
    exit 1
fi
venv/bin/pip install -q "$wheel"

cp -r "$checkout/examples" "$checkout/.ci/bare_install.py" .
strace --follow-forks --seccomp-bpf --quiet=all --output=sockets.log \
    --trace=socket --inject=socket:error=ENETDOWN --signal=none venv/bin/python bare_install.py
if grep AF_INET sockets.log; then
    echo "Something tried to use the network." >&2
    exit 1
fi
echo "The wheel works with no extras and no network."
