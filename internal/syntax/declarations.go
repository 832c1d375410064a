package syntax

import (
	"bytes"
	"strings"
)

// declares returns the reader of a node whose name and body are its first children of those kinds.
func declares(kind, names, bodies string) func(*tree, *node) []declaration {
	nameKinds, bodyKinds := strings.Fields(names), strings.Fields(bodies)
	return func(_ *tree, n *node) []declaration {
		name := n.child(nameKinds...)
		if name == nil {
			return nil
		}
		d := declaration{kind: kind, name: name, body: n.child(bodyKinds...)}
		if kind == Type {
			d.members = d.body
		}
		return []declaration{d}
	}
}

// declaresEach returns the reader of a node that declares each of its identifiers, as "a, b = 1, 2" does.
func declaresEach(kind string) func(*tree, *node) []declaration {
	return func(t *tree, n *node) (all []declaration) {
		for child := range n.children {
			if child.is("identifier") && string(t.text(child)) != "_" {
				all = append(all, declaration{kind: kind, name: child})
			}
		}
		const maxSharing = 20 // each of these is read with the whole node, so that more would take quadratic time
		for i := maxSharing; i < len(all); i++ {
			all[i].part = all[i].name
		}
		return all
	}
}

// groups returns the reader of a node that only holds declarations, as a namespace does.
func groups(body string) func(*tree, *node) []declaration {
	return func(_ *tree, n *node) []declaration {
		if members := n.child(body); members != nil {
			return []declaration{{members: members}}
		}
		return nil
	}
}

// firstBelow returns the first node of one of these kinds in n, which may be n itself.
func firstBelow(n *node, kinds ...string) *node {
	if n == nil || n.is(kinds...) {
		return n
	}
	for child := range n.children {
		if found := firstBelow(child, kinds...); found != nil {
			return found
		}
	}
	return nil
}

// hasModifier reports whether a word stands in n before a name.
func hasModifier(t *tree, n, name *node, word string) bool {
	for field := range bytes.FieldsSeq(t.source[n.start:name.start]) {
		if string(field) == word {
			return true
		}
	}
	return false
}

var goDeclarations = declarationForm{
	through: "const_declaration var_declaration var_spec_list type_declaration",
	readers: []declarationReader{
		{"function_declaration", declares(Function, "identifier", "block")},
		{"method_declaration", readGoMethod},
		{"type_spec type_alias", declares(Type, "type_identifier", "")},
		{"const_spec", declaresEach(Constant)},
		{"var_spec", declaresEach(Variable)},
	},
}

func readGoMethod(t *tree, n *node) []declaration {
	d := declaration{kind: Method, name: n.child("field_identifier"), body: n.child("block")}
	if receiver := firstBelow(n.child("parameter_list"), "type_identifier"); receiver != nil {
		d.parent = string(t.text(receiver))
	}
	return []declaration{d}
}

var pythonDeclarations = declarationForm{
	through: `decorated_definition expression_statement block if_statement elif_clause else_clause try_statement
		except_clause finally_clause with_statement`,
	wrappers:   "decorated_definition",
	attributes: "decorator",
	readers: []declarationReader{
		{"function_definition", declares(Function, "identifier", "block")},
		{"class_definition", declares(Type, "identifier", "block")},
		{"assignment", readPythonConstant},
		{"type_alias_statement", declares(Type, "type", "")},
	},
}

// readPythonConstant goes by the custom that a constant's name is in capitals.
func readPythonConstant(t *tree, n *node) []declaration {
	name := t.text(n.first)
	if !n.first.is("identifier") || !bytes.Equal(name, bytes.ToUpper(name)) || string(name) == "_" {
		return nil
	}
	return []declaration{{kind: Constant, name: n.first}}
}

var rustDeclarations = declarationForm{
	attributes: "attribute_item",
	readers: []declarationReader{
		{"function_item function_signature_item", declares(Function, "identifier", "block")},
		{"macro_definition", declares(Function, "identifier", "macro_rule")},
		{"struct_item enum_item union_item type_item", declares(Type, "type_identifier", "")},
		{"trait_item", declares(Type, "type_identifier", "declaration_list")},
		{"const_item static_item", declares(Constant, "identifier", "")},
		{"mod_item foreign_mod_item", groups("declaration_list")},
		{"impl_item", readRustImpl},
	},
}

func readRustImpl(t *tree, n *node) []declaration {
	body := n.child("declaration_list")
	if body == nil {
		return nil
	}
	target := body.prev
	if target.is("where_clause") {
		target = target.prev
	}
	if name := firstBelow(target, "type_identifier", "primitive_type"); name != nil {
		target = name
	}
	return []declaration{{members: body, owner: string(t.text(target))}}
}

var javaDeclarations = declarationForm{
	through:    "enum_body_declarations",
	attributes: "annotation marker_annotation",
	readers: []declarationReader{
		{
			"class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration",
			declares(Type, "identifier", "class_body interface_body enum_body annotation_type_body"),
		},
		{
			"method_declaration constructor_declaration compact_constructor_declaration",
			declares(Function, "identifier", "block constructor_body"),
		},
		{"field_declaration constant_declaration", readJavaConstants},
	},
}

func readJavaConstants(t *tree, n *node) []declaration {
	first := n.child("variable_declarator")
	if n.is("constant_declaration") || hasModifier(t, n, first, "static") && hasModifier(t, n, first, "final") {
		return constantsIn(n)
	}
	return nil
}

// constantsIn reads each declarator of a list such as "int A = 1, B = 2".
func constantsIn(list *node) (all []declaration) {
	isShared := list.count(",") > 0
	for child := range list.children {
		if !child.is("variable_declarator") {
			continue
		}
		d := declaration{kind: Constant, name: firstBelow(child, "identifier")}
		if isShared {
			d.part = child
		}
		if d.name != nil {
			all = append(all, d)
		}
	}
	return all
}

var csharpDeclarations = declarationForm{
	through:    "preproc_if preproc_elif preproc_else global_statement file_scoped_namespace_declaration",
	attributes: "attribute_list constructor_initializer",
	readers: []declarationReader{
		{
			"class_declaration struct_declaration interface_declaration record_declaration",
			declares(Type, "identifier", "declaration_list"),
		},
		{"enum_declaration", declares(Type, "identifier", "")},
		{
			"method_declaration constructor_declaration property_declaration local_function_statement delegate_declaration",
			readCSharpMember,
		},
		{"field_declaration", readCSharpConstants},
		{"namespace_declaration", groups("declaration_list")},
	},
}

// readCSharpMember takes the name that stands last before the parameters or the body, since a type may precede it.
func readCSharpMember(_ *tree, n *node) []declaration {
	d := declaration{kind: Function, body: n.child("block", "arrow_expression_clause", "accessor_list")}
	if n.is("delegate_declaration") {
		d.kind = Type
	}
	for child := n.first; child != nil && child != d.body && !child.is("parameter_list"); child = child.next {
		if child.is("identifier") {
			d.name = child
		}
	}
	if d.name == nil {
		return nil
	}
	return []declaration{d}
}

func readCSharpConstants(t *tree, n *node) []declaration {
	list := n.child("variable_declaration")
	if hasModifier(t, n, list, "const") || hasModifier(t, n, list, "static") && hasModifier(t, n, list, "readonly") {
		return constantsIn(list)
	}
	return nil
}

var rubyDeclarations = declarationForm{
	through: "body_statement singleton_class if unless then else begin call argument_list",
	readers: []declarationReader{
		{"method singleton_method", readRubyMethod},
		{"class module", readRubyClass},
		{"assignment", readRubyConstant},
	},
}

func readRubyMethod(_ *tree, n *node) []declaration {
	name := n.first.next
	if n.is("singleton_method") { // def self.name
		for !name.prev.isToken(".", "::") {
			name = name.next
		}
	}
	body := name.next
	if body.is("method_parameters") {
		body = body.next
	}
	return []declaration{{kind: Function, name: name, body: body}}
}

func readRubyClass(_ *tree, n *node) []declaration {
	d := declaration{kind: Type, name: n.first.next, body: n.last, members: n.child("body_statement")}
	if d.name.is("scope_resolution") {
		d.name = d.name.last
	}
	if d.members != nil {
		d.body = d.members
	}
	return []declaration{d}
}

func readRubyConstant(_ *tree, n *node) []declaration {
	if !n.first.is("constant") {
		return nil
	}
	return []declaration{{kind: Constant, name: n.first}}
}
