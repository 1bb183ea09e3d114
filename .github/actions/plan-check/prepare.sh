#!/usr/bin/env bash
# Puts each module's baselines of the commit $BASE into <module>/.planassert-base.
set -euo pipefail
# shellcheck source=.github/actions/plan-check/server.sh
. "$(dirname "$0")/server.sh"

if grep -qiE "planassert[._]baselines=[\"' ]*update|planassert[^ ]*:accept|acceptPlans" \
  <<<"planassert.baselines=${PLANASSERT_BASELINES:-} ${TEST_COMMAND:-}"; then
  echo "::error::The plan check would accept every change in update mode. Run the tests without it."
  exit 1
fi

PLANS=$(printf '/%s/' "$PLANS" | tr -s '\\/' '//' | sed -e ':again' -e 's#/\./#/#' -e 't again' -e 's#^/##' -e 's#/$##')
case /$PLANS/ in
  // | */../*) echo "::error::plans must be a folder within each module, such as src/test/plans." && exit 1 ;;
esac
echo "plans=$PLANS" >>"$GITHUB_OUTPUT"

if [ "${BASE:-}" = auto ]; then
  # The event's base commit lags behind the branch, and would blame this pull request for others.
  BASE=${PULL_REQUEST_BASE:-}
  parents=$(git cat-file commit HEAD | sed -n -e '/^$/q' -e 's/^parent //p')
  if [ -n "$BASE" ] && [ "$(git rev-parse HEAD)" = "${GITHUB_SHA:-}" ] && [ "$(echo "$parents" | wc -l)" -eq 2 ]; then
    BASE=$(echo "$parents" | head -n 1)
  fi
fi

# A report left by an earlier step or a cache would pass for this run's.
find . -path '*/planassert/report.*' \( -name report.md -o -name report.json \) -delete
find . -type d -name .planassert-base -prune -exec rm -rf {} +
[ -n "${BASE:-}" ] || exit 0
echo "compare-to=.planassert-base" >>"$GITHUB_OUTPUT"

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
