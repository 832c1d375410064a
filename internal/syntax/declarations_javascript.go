package syntax

import (
	"bytes"
	"strings"
)

var javascriptDeclarations = declarationForm{
	through: `export_statement lexical_declaration variable_declaration expression_statement ambient_declaration
		internal_module module statement_block if_statement else_clause try_statement parenthesized_expression
		unary_expression object`,
	wrappers:   "export_statement lexical_declaration variable_declaration ambient_declaration",
	attributes: "decorator",
	readers: []declarationReader{
		{
			"function_declaration generator_function_declaration function_signature",
			declares(Function, "identifier", "statement_block"),
		},
		{"class_declaration abstract_class_declaration", declares(Type, "identifier type_identifier", "class_body")},
		{
			"interface_declaration type_alias_declaration enum_declaration",
			declares(Type, "identifier type_identifier", ""),
		},
		{"method_definition method_signature abstract_method_signature", declares(Function, jsKeys, "statement_block")},
		{"variable_declarator", readJSVariable},
		{"pair field_definition public_field_definition", readJSProperty},
		{"assignment_expression", readJSAssignment},
		{"function_expression generator_function arrow_function class", readJSDefaultExport},
		{"call_expression", readJSWrapper},
	},
}

const jsKeys = "property_identifier private_property_identifier computed_property_name string"

// bindJS reads a value that is given a name. It reports false for what is neither a function nor a class.
func bindJS(name, value *node) (d declaration, ok bool) {
	for value.is("parenthesized_expression", "assignment_expression") {
		if value = value.last; value.isCloser() {
			value = value.prev
		}
	}
	switch {
	case value.is("function_expression", "generator_function", "arrow_function"):
		return declaration{kind: Function, name: name, body: value.last}, true
	case value.is("class"):
		return declaration{kind: Type, name: name, body: value.last, members: value.last}, true
	}
	return d, false
}

func readJSVariable(t *tree, n *node) []declaration {
	name, value := n.first, n.last
	if !name.is("identifier") || bytes.HasPrefix(t.text(value), []byte("require(")) {
		return nil
	}
	if d, ok := bindJS(name, value); ok {
		return []declaration{d}
	}
	d := declaration{kind: Variable, name: name}
	if n.parent.first.isToken("const") {
		d.kind = Constant
	}
	if value.is("object") {
		d.members = value
	}
	return []declaration{d}
}

func readJSProperty(t *tree, n *node) []declaration {
	name := n.child(strings.Fields(jsKeys)...)
	if name == nil {
		return nil
	}
	if d, ok := bindJS(name, n.last); ok {
		return []declaration{d}
	}
	if n.last.is("object") {
		return []declaration{{members: n.last, owner: string(t.text(name))}}
	}
	return nil
}

// readJSAssignment reads such as "Cart.prototype.add = function" and "module.exports = { … }".
func readJSAssignment(t *tree, n *node) []declaration {
	name, owner := n.first, ""
	if name.is("member_expression") {
		name, owner = n.first.last, jsOwner(t, n.first.first)
	}
	if n.last.is("object") {
		return []declaration{{members: n.last, owner: jsOwner(t, n.first)}}
	}
	d, ok := bindJS(name, n.last)
	if !ok {
		return nil
	}
	d.parent = owner
	if own := n.last.child("identifier", "type_identifier"); own != nil && !n.last.is("arrow_function") &&
		string(t.text(name)) == "exports" {
		d.name = own
	}
	return []declaration{d}
}

func jsOwner(t *tree, object *node) string {
	owner := strings.TrimSuffix(string(t.text(object)), ".prototype")
	if owner == "module" || owner == "exports" || owner == "module.exports" {
		return ""
	}
	return owner
}

func readJSDefaultExport(_ *tree, n *node) []declaration {
	if !n.prev.isToken("default") {
		return nil
	}
	d, _ := bindJS(n.prev, n)
	return []declaration{d}
}

// readJSWrapper looks into a function that is called where it stands, since scripts wrap all their code in one.
func readJSWrapper(_ *tree, n *node) []declaration {
	if d, ok := bindJS(nil, n.first); ok {
		return []declaration{{members: d.body}}
	}
	return nil
}
