#!/usr/bin/env bash
# Puts each module's baselines of the commit $BASE into <module>/.planassert-base.
set -euo pipefail

# A report left by an earlier step or a cache would pass for this run's.
find . -path '*/planassert/report.*' \( -name report.md -o -name report.json \) -delete
find . -type d -name .planassert-base -prune -exec rm -rf {} +
[ -n "${BASE:-}" ] || exit 0

if ! git cat-file -e --end-of-options "$BASE^{commit}" 2>/dev/null; then
  # The token is for this fetch only, so that the checkout need not keep its credentials.
  git -c credential.helper='!gh auth git-credential' fetch --quiet --no-tags --depth=1 --end-of-options origin "$BASE"
  BASE=FETCH_HEAD
fi

git ls-tree -r -z --name-only --end-of-options "$BASE" | while IFS= read -r -d '' file; do
  case "/$file" in
    */"$PLANS"/*.plan)
      path=/$file
      copy=.${path%%/"$PLANS"/*}/.planassert-base/${path#*/"$PLANS"/}
      mkdir -p "$(dirname "$copy")"
      git cat-file blob "$BASE:./$file" >"$copy"
      ;;
  esac
done
