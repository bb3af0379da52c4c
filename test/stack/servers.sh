#!/usr/bin/env bash
# Puts the stack tests' servers in a cache outside the checkout. Needs Go, Python 3 and, on Debian, apt's lists.
# Usage: servers.sh [collector] [jaeger] [jaeger_ui] [prometheus] [python] [openai_v2] [compose]; with no names, all of them.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
manifest=$here/../../collector-config/manifest.yaml
cache=${XDG_CACHE_HOME:-$HOME/.cache}/spangate
jaeger=github.com/jaegertracing/jaeger/cmd/jaeger
jaeger_version=v1.75.0
mkdir -p "$cache/bin"

install_collector() {
  cp "$manifest" manifest.yaml
  release=$(awk '/otlpreceiver/ { print $NF }' manifest.yaml)
  go run "go.opentelemetry.io/collector/cmd/builder@$release" --config manifest.yaml
  ln -sf "$PWD/out/otelcol" "$cache/bin/"
}

install_jaeger() {
  go mod init jaeger
  go get -tool "$jaeger@$jaeger_version"
  go build -o jaeger "$jaeger"
  ln -sf "$PWD/jaeger" "$cache/bin/"
}

# Jaeger's Go module has no UI in it, and this is the only build with one that conda-forge has.
install_jaeger_ui() {
  command -v micromamba >/dev/null || { echo "Without micromamba, the tests of Jaeger's UI will skip" >&2; return; }
  micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge jaeger-query=1.31.0
  ln -sf "$PWD/env/bin/jaeger-query" "$cache/bin/"
}

install_prometheus() {
  if command -v prometheus >/dev/null && command -v promtool >/dev/null; then
    ln -sf "$(command -v prometheus)" "$(command -v promtool)" "$cache/bin/"
    return
  fi
  # Unpacked, because installing the package starts a service on every interface.
  apt-get download prometheus
  dpkg-deb --extract prometheus_*.deb .
  ln -sf "$PWD/usr/bin/prometheus" "$PWD/usr/bin/promtool" "$cache/bin/"
}

install_python() {
  python3 -m venv .
  bin/pip install --quiet --disable-pip-version-check --no-compile --requirement "$here/python/requirements.txt"
}

# In a folder of its own, since it needs an older opentelemetry-util-genai than the other agents.
install_openai_v2() {
  "$cache/python/bin/pip" install --quiet --disable-pip-version-check --no-compile --no-deps --target . \
    --requirement "$here/python/openai-v2.txt"
}

install_compose() {
  if command -v docker-compose >/dev/null; then
    ln -sf "$(command -v docker-compose)" "$cache/bin/"
  elif docker compose version >/dev/null 2>&1; then
    rm -f "$cache/bin/docker-compose"
    printf '#!/bin/sh\nexec docker compose "$@"\n' >"$cache/bin/docker-compose"
    chmod +x "$cache/bin/docker-compose"
  else
    micromamba create --yes --quiet --prefix "$PWD/env" --override-channels --channel conda-forge docker-compose
    ln -sf "$(find "$PWD/env" -type f -name docker-compose -print -quit)" "$cache/bin/"
  fi
}

# What a part is made from. It is made again when this changes.
recipe() {
  declare -f "install_$1"
  case $1 in
    collector) grep -v '^#' "$manifest" ;;
    jaeger) echo "$jaeger_version" ;;
    jaeger_ui) command -v micromamba || true ;;
    python) cat "$here/python/requirements.txt" ;;
    openai_v2) cat "$here/python/openai-v2.txt" ;;
  esac
}

[ $# -gt 0 ] || set -- collector jaeger jaeger_ui prometheus python openai_v2 compose
for part; do
  declare -F "install_$part" >/dev/null || { echo "servers.sh: there is no part named $part" >&2; exit 2; }
  [ "$(recipe "$part")" != "$(cat "$cache/$part/.recipe" 2>/dev/null)" ] || continue
  echo "Installing $part in $cache" >&2
  rm -rf "${cache:?}/$part"
  mkdir "$cache/$part"
  (cd "$cache/$part"; "install_$part")
  recipe "$part" >"$cache/$part/.recipe"
done
