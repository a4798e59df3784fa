# shellcheck shell=bash

need() { # need COMMAND DEBIAN_PACKAGE...: installs the packages unless the command succeeds
  bash -c "$1" >/dev/null 2>&1 || { apt-get update -qq && apt-get install -y -qq "${@:2}"; }
}
