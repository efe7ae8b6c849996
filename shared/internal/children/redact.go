package children

// hideMovedValues masks each environment variable of the live object that the rendered one takes from a Secret.
// Otherwise the plan command would print the password that the edit moves into that Secret.
func hideMovedValues(live, rendered map[string]any) {
	moved := map[string]bool{}
	eachVariable(rendered, func(name string, variable map[string]any) {
		if source, _ := variable["valueFrom"].(map[string]any); source["secretKeyRef"] != nil {
			moved[name] = true
		}
	})

	eachVariable(live, func(name string, variable map[string]any) {
		if moved[name] && variable["value"] != nil {
			variable["value"] = "(redacted)"
		}
	})
}

func eachVariable(value any, visit func(name string, variable map[string]any)) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			eachVariable(item, visit)
		}
	case map[string]any:
		variables, _ := value["env"].([]any)
		for _, item := range variables {
			variable, _ := item.(map[string]any)
			name, _ := variable["name"].(string)
			visit(name, variable)
		}

		for _, child := range value {
			eachVariable(child, visit)
		}
	}
}
