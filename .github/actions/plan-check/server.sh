# shellcheck shell=bash
# Points gh at the server that runs this workflow, which may be GitHub Enterprise Server.
server=${GITHUB_SERVER_URL:-https://github.com}
export GH_HOST=${server#*://} GH_ENTERPRISE_TOKEN=${GH_TOKEN:-}
