#!/usr/bin/env bash
# Compiles each pinned grammar, with tree-sitter's runtime and the shim, to a compressed WASI module, and gathers their
# licences. The same pins give the same bytes.
#
#	build.sh SHIM_FOLDER OUT_FOLDER
set -euo pipefail
shopt -s inherit_errexit
shim=$(realpath "$1")
out=$(realpath "$2")
pins=$(grep -v '^#' "$(dirname "$0")/pins.txt")

# The runtime's C comes from the makers' Go module, of which no Go is used.
runtime_module=github.com/tree-sitter/go-tree-sitter
runtime_version=v0.25.0
runtime_sum=h1:sx6kcg8raRFCvc9BnXglke6axya12krCJF5xJ2sftRU=

# Another release of clang would give other bytes.
compile=(clang-14 --target=wasm32-wasi -std=gnu11 -O2 -DNDEBUG -mbulk-memory -msign-ext -fvisibility=hidden -w -c)
# With -O, clang would run wasm-opt wherever that is installed. The stack comes first, so that overflowing it traps.
link=(clang-14 --target=wasm32-wasi -mexec-model=reactor "-Wl,--strip-all,--stack-first,-z,stack-size=262144")
# This fails, and names the package, if one is not installed.
toolchain=$(dpkg-query --show clang-14 lld-14 wasi-libc libclang-rt-14-dev-wasm32)

cache=$(realpath -m "${QUIRE_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/quire-tools}/grammars")
mkdir -p "$cache"
cd "$cache" # outside any module, so that go.mod and go.sum stay as they are

# cached INPUTS COMMAND... prints the path of what `COMMAND -o PATH` writes. It runs the command only if that, the
# toolchain or the text INPUTS is new.
cached() {
	local path
	path=$cache/$(sha256sum <<<"$toolchain $*" | cut -c -24)
	if [[ ! -e $path ]]; then
		"${@:2}" -o "$path.$BASHPID"
		mv "$path.$BASHPID" "$path"
	fi
	echo "$path"
}

# unpack PACKAGE VERSION SUM -o FOLDER fetches the C sources and the licence of a release.
unpack() {
	local tarball=$1-$2.tgz folder=$5
	npm pack --silent --ignore-scripts "$1@$2" </dev/null >/dev/null
	sha256sum --check --quiet <<<"$3  $tarball" >&2
	mkdir "$folder"
	tar -xf "$tarball" -C "$folder" --strip-components=1 --wildcards package/LICENSE '*.c' '*.h'
	rm "$tarball"
	# Large grammars turn the optimiser off to compile sooner, which slows their lexers.
	find "$folder" -name parser.c -exec sed -i 's/#pragma clang optimize off//' {} +
}

# write_module NAME FOLDER compiles the parser and the scanner in a folder, and links them with the shim.
write_module() {
	local flags=(-I. "-Dtree_sitter_$1=grammar") inputs scanner_source=scanner.c parser scanner module
	cd "$2"
	inputs=$2$(cat "$shim"/*.h)
	[[ -e $scanner_source ]] || scanner_source=/dev/null # not every grammar has a scanner
	# CPATH keeps the checkout's path out of the command, so that checkouts share the result.
	parser=$(CPATH=$shim cached "$inputs" "${compile[@]}" "${flags[@]}" -include grammar.h parser.c)
	scanner=$(cached "$inputs" "${compile[@]}" "${flags[@]}" -x c "$scanner_source")
	module=$(cached "" "${link[@]}" "$parser" "$scanner" "$shim_object")
	gzip --best --no-name <"$module" >"$out/$1.wasm.gz"
}

# notice TITLE FILE prints terms in the form of a release's notices.
notice() {
	local terms rule=================================================================================
	terms=$(sed 's/\r$//' "$2")
	printf '\n%s\n%s\n%s\n\n%s\n' "$rule" "$1" "$rule" "$terms"
}

download=$(go mod download -json "$runtime_module@$runtime_version")
if [[ $download != *"\"Sum\": \"$runtime_sum\""* ]]; then
	echo "$runtime_module does not have the pinned checksum" >&2
	exit 1
fi
runtime=$(go env GOMODCACHE)/$runtime_module@$runtime_version
licences=$(
	notice "$runtime_module $runtime_version: LICENSE" "$runtime/LICENSE"
	notice "$runtime_module $runtime_version: src/unicode/LICENSE" "$runtime/src/unicode/LICENSE"
	notice "wasi-libc: copyright" /usr/share/doc/wasi-libc/copyright
)

# The runtime's endian.h knows no WASI, whose headers are those of Linux.
shim_flags=(-D__linux__ -D_WASI_EMULATED_PROCESS_CLOCKS -fno-builtin-malloc -I "$runtime/src" -I "$runtime/include")
shim_object=$(cd "$shim" && cached "$(cat ./*)" "${compile[@]}" "${shim_flags[@]}" shim.c)

running=()
while read -r name folder package version sum; do
	release=$(cached "" unpack "$package" "$version" "$sum")
	title="$package $version: LICENSE"
	[[ $licences == *"$title"* ]] || licences+=$'\n'$(notice "$title" "$release/LICENSE")
	write_module "$name" "$release/$folder" &
	running+=($!)
	if ((${#running[@]} == $(nproc))); then
		wait "${running[0]}"
		running=("${running[@]:1}")
	fi
done <<<"$pins"
for job in "${running[@]}"; do
	wait "$job"
done
echo "$licences" >"$out/LICENCES.txt"
