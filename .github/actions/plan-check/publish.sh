#!/usr/bin/env bash
# Publishes every module's plan report: step summary, annotations, and one pull-request comment.
set -euo pipefail

readonly longest_comment=64000
marker="<!-- planassert ${NAME//[^A-Za-z0-9_.-]/_} -->"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# A change is annotated on its source line where one file has that path, and else on the baseline.
annotate() { # report.json, module folder
  jq -r --arg folder "$2" --rawfile tracked "$work/tracked" '
    def data: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A") | gsub("##\\["; "## [");
    def property: data | gsub(":"; "%3A") | gsub(","; "%2C");
    ($tracked | split("\u0000")) as $files
    | def source: . as $path
        | [$files[] | select(("/" + .) | endswith("/" + $path))] as $all
        | [$all[] | select(startswith($folder + "src/"))] as $own
        | if ($own | length) == 1 then $own[0] elif ($all | length) == 1 then $all[0] else null end;
    ([.baselines[].changes[].location.path // empty] | unique | map({key: ., value: source}) | from_entries) as $sources
    | [.baselines[]
      | select(.status != "UNCHANGED")
      | (if .status | IN("CHANGED", "MISSING", "INVALID") then "error"
         elif any(.changes[]; .verdict == "REGRESSION") then "warning"
         else "notice" end) as $level
      | "file=\($folder + .file | property)" as $baseline
      | . as $entry
      | (.changes[:10]
         | map({text: "\(.verdict | ascii_downcase): \(.text)",
                at: (if $sources[.location.path // ""] then "file=\($sources[.location.path] | property),line=\(.location.line)" else $baseline end)})
         | group_by(.at) | map({at: .[0].at, text: (map(.text) | join("\n"))})
         | if length > 0 then .[]
           elif $entry.problem != "" then {at: $baseline, text: $entry.problem}
           else {at: $baseline, text: "The baseline is \($entry.status | ascii_downcase)."} end)
      | . + {level: $level, test: $entry.test}]
    | to_entries | unique_by([.value.at, .value.text]) | sort_by(.key)[].value
    | "::\(.level) \(.at),title=\(.test | property)::\(.text | data)"
  ' "$1"
}

git ls-files -z >"$work/tracked"

mapfile -d '' reports < <(find . -path '*/planassert/report.json' -print0 | sort -z)
echo "$marker" >"$work/comment"
changes=false
left_out=0
for report in "${reports[@]}"; do
  # A report lies in <module>/target/planassert or <module>/build/planassert.
  module=$(dirname "$(dirname "$(dirname "$report")")")/
  markdown=${report%.json}.md
  annotate "$report" "${module#./}"
  cat "$markdown" >>"$GITHUB_STEP_SUMMARY"
  echo >>"$GITHUB_STEP_SUMMARY"
  if jq -e '(.obsolete | length > 0) or any(.baselines[]; .status != "UNCHANGED")' "$report" >/dev/null; then
    changes=true
    if [ $(($(wc -c <"$work/comment") + $(wc -c <"$markdown"))) -lt $longest_comment ]; then
      cat "$markdown" >>"$work/comment"
      echo >>"$work/comment"
    else
      left_out=$((left_out + 1))
    fi
  fi
done

if [ $left_out -gt 0 ]; then
  echo "The plan reports of $left_out more modules are in this run's summary." >>"$work/comment"
elif [ ${#reports[@]} -eq 0 ]; then
  echo "::warning::No plan report was found: no test that ran uses a baseline."
  echo "## Spark plans: not checked in the latest run" >>"$work/comment"
elif ! $changes; then
  echo "## Spark plans: no changes" >>"$work/comment"
fi
[ -n "${PULL_REQUEST:-}" ] || exit 0

comment() {
  local api=repos/$GITHUB_REPOSITORY/issues ours
  gh api --paginate "$api/$PULL_REQUEST/comments" >"$work/comments" || return
  # A person can quote the marker, so only a bot's comment counts as ours.
  ours=$(jq -rs --arg marker "$marker" \
    'add | map(select(.user.type == "Bot" and (.body | startswith($marker)))) | first | .id // empty' \
    "$work/comments") || return
  if [ -n "$ours" ]; then
    gh api --method PATCH "$api/comments/$ours" --field "body=@$work/comment" >/dev/null
  elif $changes; then
    gh api --method POST "$api/$PULL_REQUEST/comments" --field "body=@$work/comment" >/dev/null
  fi
}

comment || echo "::notice::No comment was written, as with a fork's read-only token. The report is in the summary."
