package lockfile

import (
	"path"
	"strings"
)

// A Source is where a package comes from. The zero value is its ecosystem's public registry.
type Source struct{ Kind, Where string }

// The kinds of source.
const (
	Registry = "registry"
	Server   = "server"
	Git      = "git"
	URL      = "URL"
	Folder   = "folder"
	Archive  = "file"
	Module   = "module"
	Patch    = "patch"
)

func (s Source) String() string {
	switch s.Kind {
	case "":
		return "the default registry"
	case Git:
		return "git at " + s.Where
	}
	return "the " + s.Kind + " " + s.Where
}

// IsOwn reports whether the source is a folder, whose code is reviewed as code.
func (s Source) IsOwn() bool { return s.Kind == Folder }

// IsShared reports whether the source serves many packages.
func (s Source) IsShared() bool { return s.Kind == "" || s.Kind == Registry || s.Kind == Server }

func folder(where string) Source { return Source{Folder, path.Clean(where)} }

// npmSource reads where npm, pnpm or Yarn fetch a package from. An address counts as a registry only if the rest of it
// names this very version of this package, or one package could be passed off as another.
func npmSource(name, version, address string) Source {
	if address == "" {
		return Source{}
	}
	if local, ok := strings.CutPrefix(address, "file:"); ok {
		if strings.Contains(local, ".tgz") || strings.Contains(local, ".tar") {
			return Source{Archive, local}
		}
		local, _, _ = strings.Cut(local, "#") // Berry repeats it there
		return folder(local)
	}
	plain, _, _ := strings.Cut(address, "#")
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	if strings.HasPrefix(address, "git") || strings.HasPrefix(address, "ssh:") || strings.HasSuffix(plain, ".git") {
		return Source{Git, address}
	}
	if registry, ok := npmRegistry(name, version, plain); ok && isWeb {
		if registry == "https://registry.npmjs.org" || registry == "https://registry.yarnpkg.com" {
			return Source{}
		}
		return Source{Registry, registry}
	}
	return Source{URL, address}
}

func npmRegistry(name, version, address string) (registry string, ok bool) {
	if strings.Contains(address, "?") {
		return "", false
	}
	address = strings.NewReplacer("%2f", "/", "%2F", "/").Replace(address)
	for _, file := range []string{path.Base(name), name} { // some registries repeat the scope
		if registry, ok := strings.CutSuffix(address, "/"+name+"/-/"+file+"-"+version+".tgz"); ok {
			return registry, true
		}
	}
	// GitHub's registry ends the address with a hash.
	before, hash := path.Split(address)
	registry, ok = strings.CutSuffix(before, "/download/"+name+"/"+version+"/")
	return registry, ok && isHex(hash)
}

func isHex(text string) bool { return text != "" && strings.Trim(text, "0123456789abcdef") == "" }

// integrity reads a list of hashes in the form of Subresource Integrity.
func integrity(list string) (sums []Checksum) {
	for each := range strings.FieldsSeq(list) {
		algorithm, hash, _ := strings.Cut(each, "-")
		sums = append(sums, Checksum{Algorithm: algorithm, Hash: hash})
	}
	return sums
}

// cutName parts "name@rest", where the name may start with the @ of a scope.
func cutName(text string) (name, rest string) {
	if text == "" {
		return "", ""
	}
	name, rest, _ = strings.Cut(text[1:], "@")
	return text[:1] + name, rest
}
