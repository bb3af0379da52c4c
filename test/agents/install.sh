#!/usr/bin/env bash
# Installs the coding agents from npm into a cache outside the checkout. Nothing of theirs runs here, not even an
# install script: the tests start them only in a network namespace.
set -euo pipefail
cache=${XDG_CACHE_HOME:-$HOME/.cache}/spangate/agents
packages=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0)

[ "${packages[*]}" != "$(cat "$cache/.recipe" 2>/dev/null)" ] || exit 0
echo "Installing ${packages[*]} in $cache" >&2
rm -rf "$cache"
mkdir -p "$cache"
npm install --prefix "$cache" --save-exact --ignore-scripts --no-audit --no-fund --loglevel=error "${packages[@]}"
echo "${packages[*]}" >"$cache/.recipe"
