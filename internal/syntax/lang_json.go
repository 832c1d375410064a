package syntax

var jsonGrammar = &grammar{module: "json", language: &language{
	comments: "comment",
	blocks:   "document object",
	writers:  []kindWriter{{"string", exactString}},
}}
