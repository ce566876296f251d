#!/usr/bin/env bash
# Usage: report_in_browser.sh BQUAD_INTEGRATE. No text in a report overlaps, at long names and odd scales.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: check NAME LOWER WIDTH VALUE_OFFSET VALUE_SCALE
check() {
  awk -v name="$1" -v lower="$2" -v width="$3" -v offset="$4" -v scale="$5" 'BEGIN {
    print name "1," name "2," name "3"
    for (i = 1; i <= 40; ++i) {
      a = (i * 0.7548777) % 1; b = (i * 0.5698403) % 1
      printf "%.17g,%.17g,%.17g\n", lower + width * a, lower + width * b, offset + scale * (sin(4 * a) + sqrt(b))
    }
  }' >runs.csv
  upper=$(awk "BEGIN { printf \"%.17g\", $2 + $3 }")
  "$program" runs.csv --measure "uniform($2,$upper)" --report report.html >/dev/null
  # The page forbids scripts, so the copy that is measured does without that rule.
  { grep -v Content-Security-Policy report.html && echo "<script>$(cat "$here/report_layout.js")</script>"; } >measured.html
  for size in 1000,800 500,800; do
    verdict=$(chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile \
      --window-size=$size --dump-dom "file://$scratch/measured.html" 2>/dev/null | grep -m1 '<title>' || true)
    [[ $verdict == *"the layout is sound"* ]] || { echo "$*, at $size: $verdict" && exit 1; }
  done
}

long=$(printf 'Wall_temperature_MEASURED_by_the_WWM_probe_%.0s' 1 2 3)
check x 0 1 0 1
check "$long" 1e9 1 1e-9 1e-12
check '<b><img src=x>' -0.0065 0.006 -99990 30
check "$long" -7e30 5e30 -1.23456789e-100 1e-108
echo "The reports' layout is sound"
