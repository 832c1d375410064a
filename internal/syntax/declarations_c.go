package syntax

var cDeclarations = declarationForm{
	through: `preproc_if preproc_ifdef preproc_elif preproc_elifdef preproc_else linkage_specification declaration_list
		namespace_definition template_declaration declaration field_declaration`,
	wrappers:   "template_declaration",
	attributes: "attribute_declaration field_initializer_list",
	readers: []declarationReader{
		{"function_definition declaration field_declaration", readCDeclaration},
		{"struct_specifier class_specifier union_specifier enum_specifier", readCType},
		{"type_definition", readTypedef},
		{"alias_declaration", declares(Type, "type_identifier", "")},
		{"preproc_function_def", declares(Function, "identifier", "preproc_arg")},
		{"preproc_def", readMacroConstant},
	},
}

// declaratorOf returns the part of a declaration that has the name, without its pointers and references.
func declaratorOf(n *node) *node {
	for {
		inner := n.child("pointer_declarator", "reference_declarator", "function_declarator", "init_declarator")
		if !inner.is("pointer_declarator", "reference_declarator") {
			return inner
		}
		n = inner
	}
}

func readCDeclaration(t *tree, n *node) []declaration {
	declarator := declaratorOf(n)
	switch {
	case declarator == nil, declarator.first.is("parenthesized_declarator"): // a pointer to a function
		return nil
	case declarator.is("init_declarator"):
		name := firstBelow(declarator, "identifier")
		if name == nil {
			return nil
		}
		if hasModifier(t, n, name, "const") || hasModifier(t, n, name, "constexpr") {
			return []declaration{{kind: Constant, name: name}}
		}
		return []declaration{{kind: Variable, name: name}}
	}
	d := declaration{kind: Function, name: declarator.first, body: n.child("compound_statement", "try_statement")}
	for d.name.is("qualified_identifier") {
		if owner := firstBelow(d.name.first, "namespace_identifier", "type_identifier"); owner != nil {
			d.parent = string(t.text(owner))
		}
		d.name = d.name.last
	}
	if d.name.is("template_function", "template_method") {
		d.name = d.name.first
	}
	return []declaration{d}
}

// readCType passes over a type that is only named.
func readCType(_ *tree, n *node) []declaration {
	body := n.child("field_declaration_list", "enumerator_list")
	name := firstBelow(n.child("type_identifier", "template_type", "qualified_identifier"), "type_identifier")
	if body == nil || name == nil {
		return nil
	}
	return []declaration{{kind: Type, name: name, body: body, members: body}}
}

func readTypedef(_ *tree, n *node) []declaration {
	name := firstBelow(n.last.prev, "type_identifier", "primitive_type")
	if name == nil {
		return nil
	}
	return []declaration{{kind: Type, name: name}}
}

// readMacroConstant passes over a name without a value, such as an include guard.
func readMacroConstant(_ *tree, n *node) []declaration {
	if n.child("preproc_arg") == nil {
		return nil
	}
	return []declaration{{kind: Constant, name: n.child("identifier")}}
}
