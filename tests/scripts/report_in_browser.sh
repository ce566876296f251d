#!/usr/bin/env bash
# Usage: report_in_browser.sh BQUAD_INTEGRATE. No text in a plot or a report overlaps or is cut off, at
# long names and odd scales, or with regions, dates and categories.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
program=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Usage: measure FILE CHARTS DESCRIPTION
measure() {
  python3 -B "$here/markup.py" "$1"
  # A report forbids scripts, so the copy that is measured does without that rule. A plot is scaled
  # to the page, as a report's charts are.
  {
    [[ $1 == *.html ]] || echo '<meta charset="utf-8"><title></title><style>body > svg { max-width: 100% }</style>'
    grep -v Content-Security-Policy "$1"
    echo "<script data-charts=$2>$(cat "$here/report_layout.js")</script>"
  } >measured.html
  for size in 1000,800 500,800; do
    verdict=$(chromium --headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=profile \
      --window-size=$size --dump-dom "file://$scratch/measured.html" 2>/dev/null | grep -m1 '<title>' || true)
    [[ $verdict == *"the layout is sound"* ]] || { echo "$3, $1 at $size: $verdict" && exit 1; }
  done
}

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
  measure report.html 5 "$*"
}

long=$(printf 'Wall_temperature_MEASURED_by_the_WWM_probe_%.0s' 1 2 3)
check x 0 1 0 1
check "$long" 1e9 1 1e-9 1e-12
check '<b><img src=x>' -0.0065 0.006 -99990 30
check "$long" -7e30 5e30 -1.23456789e-100 1e-108

awk 'BEGIN {
  print "lat,lon,day,year,hour,métal,y"
  for (i = 1; i <= 60; ++i) {
    a = (i * 0.7548777) % 1; b = (i * 0.5698403) % 1
    printf "%g,%g,2024-03-%02d,%d-%02d-01,%02d:%02d,%s,%g\n", 40 + 45 * a, 35 + 40 * b, 1 + 30 * a, 2021 + 3 * b,
      1 + (36 * b) % 12, 24 * a, (1440 * a) % 60, i % 3 ? "acier trempé à cœur" : "laiton", -9 * (a - 0.5) ^ 2 - 7 * (b - 0.4) ^ 2 + !(i % 3)
  }
}' >kinds.csv
echo '{"type": "Polygon", "coordinates": [[[40, 45], [70, 50], [60, 80], [40, 70]], [[48, 55], [56, 55], [52, 66]]]}' >region.json
day='day=uniform(2024-03-01,2024-03-31)'
year='year=uniform(2021-01-01,2023-12-31)'
metal='métal=categorical(acier trempé à cœur,laiton)'

# Usage: check_kind NAME INPUTS OPTIONS...
check_kind() {
  "$program" kinds.csv --target y --inputs "${@:2}" --report "$1.html" --plot "$1.svg" &>/dev/null
  measure "$1.html" 3 "$1"
  measure "$1.svg" 2 "$1"
}

check_kind region lat,lon --region region.json
check_kind region-and-category lat,lon,métal --region region.json --measure "$metal"
check_kind dates day,year --measure "$day" --measure "$year"
check_kind time hour --measure 'hour=uniform(00:00,23:59)'
check_kind categories day,year,métal --measure "$day" --measure "$year" --measure "$metal"
"$program" kinds.csv --target y --inputs lat,year,métal --measure 'lat=uniform(40,85)' --measure "$year" \
  --measure "$metal" --evidence --report evidence.html &>/dev/null
measure evidence.html 1 evidence

awk -v name="$long" 'BEGIN {
  printf "%s,b", name
  for (t = 1; t <= 20; ++t) printf ",%s at %g m", name, t * 1e-7
  for (i = 1; i <= 40; ++i) {
    a = (i * 0.7548777) % 1; b = (i * 0.5698403) % 1
    printf "\n%.17g,%.17g", a, b
    for (t = 1; t <= 20; ++t) printf ",%.17g", -1e-9 * (1 + a) * exp(-b * t / 10)
  }
  print ""
}' >curve.csv
"$program" curve.csv --target '* m' --measure 'uniform(0,1)' --within '* m=-1.8e-9:' --report curve.html --plot curve.svg &>/dev/null
measure curve.html 6 curve
measure curve.svg 1 curve
echo "The layout of the plots and the reports is sound"
