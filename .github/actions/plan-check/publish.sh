#!/usr/bin/env bash
# Publishes every module's plan report: step summary, annotations, and one pull-request comment.
set -euo pipefail

readonly longest_comment=64000
marker="<!-- planassert ${NAME//[^A-Za-z0-9_.-]/_} -->"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

annotate() { # report.json, module folder
  jq -r --arg folder "$2" '
    def data: gsub("%"; "%25") | gsub("\r"; "%0D") | gsub("\n"; "%0A") | gsub("##\\["; "## [");
    def property: data | gsub(":"; "%3A") | gsub(","; "%2C");
    .baselines[]
    | select(.status != "UNCHANGED")
    | (if .status | IN("CHANGED", "MISSING", "INVALID") then "error"
       elif any(.changes[]; .verdict == "REGRESSION") then "warning"
       else "notice" end) as $level
    | ([.changes[:10][] | "\(.verdict | ascii_downcase): \(.text)"] | join("\n")) as $changes
    | (if $changes != "" then $changes
       elif .problem != "" then .problem
       else "The baseline is \(.status | ascii_downcase)." end) as $message
    | "::\($level) file=\($folder + .file | property),title=\(.test | property)::\($message | data)"
  ' "$1"
}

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
