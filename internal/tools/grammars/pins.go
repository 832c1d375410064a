package main

// The runtime's C comes from the makers' Go module, of which no Go is used.
const (
	runtimeModule  = "github.com/tree-sitter/go-tree-sitter"
	runtimeVersion = "v0.25.0"
	runtimeSum     = "h1:sx6kcg8raRFCvc9BnXglke6axya12krCJF5xJ2sftRU="
)

// A release is a version of an npm package, with the SHA-256 of its tarball.
type release struct{ name, version, sum string }

// A grammar is named as in its C function, tree_sitter_NAME. Its parser.c is in a folder of a release.
type grammar struct {
	name, folder string
	release      release
}

var grammars = []grammar{
	{"c", "src", release{"tree-sitter-c", "0.24.1", "8e9ecd7687665d2fa1b3c07fbd1f4380b7d285850d6954629e2156e1b757451e"}},
	{"c_sharp", "src", release{"tree-sitter-c-sharp", "0.24.0", "8077a5ccc21f071ee92444dce678bd9a1f2908e5d4c4bd3d63f395c5316f81fe"}},
	{"cpp", "src", release{"tree-sitter-cpp", "0.23.4", "615d152f70e7a6bed8f15a93c3c0c264c40dc71c1b6a1445646fff9439e776bc"}},
	{"go", "src", release{"tree-sitter-go", "0.25.0", "f7265544d6b297797dc3675c02b76fb182c177ce29fda10ac1f36e9ab33fd90e"}},
	{"java", "src", release{"tree-sitter-java", "0.23.5", "6b6c1b62605f9d8bb80efd2ebe5951a87b182faafa3eeb67c460a667818551b6"}},
	{"javascript", "src", release{"tree-sitter-javascript", "0.25.0", "6214ce23d03aba525ba8edd6ca7caf365c969f2c2dbfc353e376ca54507ffb92"}},
	{"json", "src", release{"tree-sitter-json", "0.24.8", "39e96d1e4231d200562ebd69105151cd43f58dda4b18a0e9a62fe2991da35b9c"}},
	{"python", "src", release{"tree-sitter-python", "0.25.0", "63b76b3fa8181fd79eaad4abcdb21e2babcb504dbfc7710a89934fa456d26096"}},
	{"ruby", "src", release{"tree-sitter-ruby", "0.23.1", "1f0f0c100e31ddf650962ebb1f1fb8420bdbabccd49582f6e731ea7478db639d"}},
	{"rust", "src", release{"tree-sitter-rust", "0.24.0", "4248da0b9ea40fec13ef010822e7b92a9d1ebdf74f6f2733539b1dbbb086c5bb"}},
	{"tsx", "tsx/src", release{"tree-sitter-typescript", "0.23.2", "0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1"}},
	{"typescript", "typescript/src", release{"tree-sitter-typescript", "0.23.2", "0fdf63c35930a75885145d75ee63cb879da2d49db9bfe454bd8e60b08ba778a1"}},
}
