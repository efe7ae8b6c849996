package component

import (
	"errors"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"github.com/quartet-operators/quartet/shared/internal/children"
)

// Registry is an operator's steps, in the order in which they run. Teardown runs in reverse.
type Registry[S any] []Step[S]

// Names lists the steps in order.
func (r Registry[S]) Names() []string {
	names := make([]string, len(r))
	for i, step := range r {
		names[i] = step.name()
	}

	return names
}

// Check finds mistakes in the registry. A step may refer only to earlier ones, so there are no cycles.
func (r Registry[S]) Check() error {
	var problems []error
	earlier := map[string]Step[S]{}

	for _, step := range r {
		for _, problem := range checkStep(step, earlier) {
			problems = append(problems, fmt.Errorf("step %q %s", step.name(), problem))
		}

		earlier[step.name()] = step
	}

	return errors.Join(problems...)
}

func checkStep[S any](step Step[S], earlier map[string]Step[S]) []string {
	var problems []string

	name := step.name()
	if invalid := validation.IsDNS1123Label(name); len(invalid) > 0 {
		problems = append(problems, "has a bad name: "+strings.Join(invalid, "; "))
	}

	isReserved := name == observeStep || name == podsStep
	if isReserved || earlier[name] != nil {
		problems = append(problems, "has a name that is taken")
	}

	for _, prerequisite := range step.prerequisites() {
		if earlier[prerequisite] == nil {
			problems = append(problems, fmt.Sprintf("needs %q, which is not registered before it", prerequisite))
		}
	}

	switch step := step.(type) {
	case Action[S]:
		if step.Run == nil {
			problems = append(problems, "has no Run")
		}
	case Component[S]:
		problems = append(problems, step.check(earlier)...)
	default:
		problems = append(problems, "must be a Component or an Action, not a pointer to one")
	}

	return problems
}

func (c Component[S]) check(earlier map[string]Step[S]) []string {
	var problems []string

	if c.Render == nil || len(c.Owns) == 0 {
		problems = append(problems, "needs both Render and Owns")
	}

	_, isHeldByAction := earlier[c.HeldBy].(Action[S])
	if c.HeldBy != "" && !isHeldByAction {
		problems = append(problems, fmt.Sprintf("is held by %q, which is not an action registered before it", c.HeldBy))
	}

	for _, kind := range c.Owns {
		_, isStatefulSet := kind.Object.(*appsv1.StatefulSet)
		if kind.ExpandVolumes && !isStatefulSet {
			problems = append(problems, "sets ExpandVolumes on a kind other than StatefulSet")
		}

		if kind.Retain && len(kind.ReplaceOn) > 0 {
			problems = append(problems, "would delete, through ReplaceOn, a kind that it retains")
		}
	}

	return problems
}

// kinds resolves what each component owns, by the component's name.
func (r Registry[S]) kinds(scheme *runtime.Scheme) (map[string][]children.Kind, error) {
	kinds := map[string][]children.Kind{}

	for _, component := range r.components() {
		for _, kind := range component.Owns {
			gvk, err := apiutil.GVKForObject(kind.Object, scheme)
			if err != nil {
				return nil, fmt.Errorf("step %q: %w", component.Name, err)
			}

			kinds[component.Name] = append(kinds[component.Name], children.NewKind(children.Policy(kind), gvk))
		}
	}

	return kinds, nil
}

func (r Registry[S]) components() []Component[S] {
	var components []Component[S]

	for _, step := range r {
		if component, isComponent := step.(Component[S]); isComponent {
			components = append(components, component)
		}
	}

	return components
}
