#!/usr/bin/env bash
# Builds a clone of the last commit, installs it both ways, deletes the clone with its build tree,
# and then uses each installation. Arguments go to cmake.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "install test: $*" >&2
  exit 1
}

git clone -q "file://$root" clone
cmake -S clone -B clone/build -DBUILD_TESTING=OFF "$@" >/dev/null
cmake --build clone/build -j "$(nproc)" >/dev/null
cmake --install clone/build --prefix "$work/a préfix" >/dev/null
cpack --config clone/build/CPackConfig.cmake -B packages >/dev/null
cp clone/examples/{heat,repaired}.cl .
rm -rf clone

package=$(echo "$work"/packages/*.deb)
dpkg-deb -x "$package" unpacked
apt-get install --simulate -qq "$package" >/dev/null || fail "apt cannot meet the dependencies"
major=$(unpacked/usr/bin/clvet --version | sed -E 's/.*LLVM ([0-9]+).*/\1/')
depends=", $(dpkg-deb -f "$package" Depends)"
for needed in "clang-$major" "libclang1-$major" "libllvm$major" libglib2.0-0 libjansson4; do
  [[ $depends == *", $needed"* ]] || fail "the package does not depend on $needed: ${depends#, }"
done

for prefix in "$work/a préfix" "$work/unpacked/usr"; do
  clvet=$prefix/bin/clvet
  "$clvet" check repaired.cl >/dev/null || fail "$clvet does not pass a correct kernel"
  status=0
  "$clvet" check heat.cl >report || status=$?
  ((status == 1)) || fail "$clvet exits with $status on a faulty kernel"
  grep -qF '[neighbor-write]' report || fail "$clvet misses the fault"
  "$clvet" check --verify --exit-zero --format json heat.cl >report
  grep -qF '"status": "confirmed"' report || fail "$clvet does not confirm the fault on a device"
  "$clvet" run -- "$clvet" devices >report 2>&1 || true
  grep -qF 'the program used OpenCL' report || fail "$clvet does not load its capture layer"
  for file in man/man1/clvet.1.gz bash-completion/completions/clvet doc/clvet/rules.md \
    fish/vendor_completions.d/clvet.fish; do
    [[ -s $prefix/share/$file ]] || fail "$prefix/share/$file is missing"
  done
done
[[ -s unpacked/usr/share/zsh/vendor-completions/_clvet ]] || fail "the package lacks _clvet"
[[ -s "a préfix/share/zsh/site-functions/_clvet" ]] || fail "the prefix lacks _clvet"
echo "Both installations work without their build tree."
