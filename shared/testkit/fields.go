package testkit

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/internal/manifest"
	"github.com/quartet-operators/quartet/shared/progress"
)

// Fields says how to try every field of the spec.
type Fields[R component.Resource] struct {
	// Resource is what each field is tried on: the smaller, the quicker. Objects are all that any field refers to.
	Resource R
	Objects  []client.Object
	// ByPath has one entry for each field of the CRD, such as "spec.tls.secretName" or "spec.users[].name".
	// A map, a list of plain values, and a Kubernetes type are one field each.
	ByPath map[string]Field
}

// Field is the values to try in one field.
type Field struct {
	// With is YAML to merge into the spec first: what else the field needs, such as its required siblings.
	With string
	// Values are YAML. Each must differ in effect from the one before, and the first from the field as
	// With leaves it. In a list, they go in the first item.
	Values []string
	// Refused is for a field whose values the operator rightly refuses, with a Stalled condition that names it.
	Refused bool
	// Announced is for a field that acts only later or in trouble, such as a timeout, and so needs a test
	// of its own. Here the resource's events or conditions must state it.
	Announced bool
	// Fresh is for a field that the operator does not let change, such as a claim template. Each value gets a
	// new install.
	Fresh bool
}

// searchFields sets, changes and unsets each field. Each value must change something besides the resource,
// or a condition must name the field and call it unsupported. Unsetting must undo it all.
func searchFields[R component.Resource, S any, M Model](w *World[R, S, M], _ *chooser) (string, error) {
	fields := w.suite.Fields.ByPath
	resource := w.process.newResource()
	gvk, err := w.Client.GroupVersionKindFor(resource)
	if err != nil {
		return "", err
	}

	schema, err := manifest.FindSchema(w.suite.CRDs, gvk)
	if err != nil {
		return "", err
	}

	paths := fieldPaths("spec", schema.Spec(), jsonField(reflect.TypeOf(resource), "spec"))
	if err := checkCoverage(paths, fields); err != nil {
		return "", err
	}

	trial := &fieldTrial[R, S, M]{World: w, own: gvk.Kind + " "}
	unsupported := 0
	for _, path := range paths {
		reported, err := trial.try(path, fields[path])
		if err != nil {
			return "", fmt.Errorf("field %s: %w", path, err)
		}

		if reported {
			unsupported++
		}
	}

	return fmt.Sprintf("%d fields, of which %d are reported as unsupported", len(paths), unsupported), nil
}

func checkCoverage(paths []string, fields map[string]Field) error {
	var problems []error
	for _, path := range paths {
		if len(fields[path].Values) == 0 {
			problems = append(problems, fmt.Errorf("field %s is not covered; add values for it to Fields.ByPath", path))
		}
	}

	for _, path := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(paths, path) {
			problems = append(problems, fmt.Errorf("the CRD has no field %s", path))
		}
	}

	return errors.Join(problems...)
}

// fieldTrial keeps one install going from field to field for as long as they start from the same spec.
type fieldTrial[R component.Resource, S any, M Model] struct {
	*World[R, S, M]
	// own is the name prefix, in a dump, of the resource itself.
	own string
	// announced and fresh are those of the Field that is being tried.
	announced bool
	fresh     bool
	// installed is the spec that the resource has now.
	installed map[string]any
}

// try sets the field to each of its values, and unsets it. It reports whether the operator calls the field unsupported.
func (t *fieldTrial[R, S, M]) try(path string, field Field) (unsupported bool, err error) {
	t.announced = field.Announced
	t.fresh = field.Fresh
	base, err := t.baseOf(field)
	if err != nil {
		return false, err
	}

	if err := t.ensureInstalled(base); err != nil {
		return false, err
	}

	original, err := t.effects()
	if err != nil {
		return false, err
	}

	previous := original
	for _, value := range field.Values {
		spec, err := withValue(base, path, value)
		if err != nil {
			return false, fmt.Errorf("set to %s: %w", value, err)
		}

		current, err := t.moveTo(spec)
		if err != nil {
			return false, fmt.Errorf("set to %s: %w", value, err)
		}

		unsupported, err = t.reportsUnsupported(path)
		if err != nil {
			return false, err
		}

		if field.Refused {
			if err := t.expectRefusal(path); err != nil {
				return false, fmt.Errorf("set to %s: %w", value, err)
			}
		} else if !unsupported && maps.Equal(current, previous) {
			return false, fmt.Errorf("set to %s, it has no effect, and no condition names it as unsupported", value)
		}

		previous = current
	}

	restored, err := t.moveTo(base)
	if err != nil {
		return false, fmt.Errorf("unset again: %w", err)
	}

	if err := t.differenceExceptRetained(restored, original); err != nil {
		return false, fmt.Errorf("unset again: %w", err)
	}

	return unsupported, nil
}

func (w *World[R, S, M]) baseOf(field Field) (map[string]any, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(w.suite.Fields.Resource)
	if err != nil {
		return nil, err
	}

	return mergeYAML(content["spec"], field.With)
}

func (t *fieldTrial[R, S, M]) ensureInstalled(spec map[string]any) error {
	if reflect.DeepEqual(spec, t.installed) {
		return nil
	}

	return t.install(spec)
}

// install empties the world, and creates the resource with that spec.
func (t *fieldTrial[R, S, M]) install(spec map[string]any) error {
	t.installed = spec

	resource, err := t.withSpec(t.suite.Fields.Resource.GetName(), spec)
	if err != nil {
		return err
	}

	if err := t.reset(); err != nil {
		return err
	}

	if err := t.Create(resource, t.suite.Fields.Objects...); err != nil {
		return err
	}

	return t.Settle()
}

// moveTo gives the resource that spec, and returns its effects.
func (t *fieldTrial[R, S, M]) moveTo(spec map[string]any) (stateDump, error) {
	if err := t.editOrInstall(spec); err != nil {
		return nil, err
	}

	return t.effects()
}

// editOrInstall makes a new install if the CRD or the operator forbids the edit.
func (t *fieldTrial[R, S, M]) editOrInstall(spec map[string]any) error {
	if t.fresh {
		return t.install(spec)
	}

	err := t.replaceSpec(spec)
	if apierrors.IsInvalid(err) {
		return t.install(spec)
	}
	if err != nil {
		return err
	}

	t.installed = spec

	return t.Settle()
}

func (w *World[R, S, M]) replaceSpec(spec map[string]any) error {
	gvk, err := w.Client.GroupVersionKindFor(w.process.newResource())
	if err != nil {
		return err
	}

	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(gvk)

	if err := w.Client.Get(w.ctx, w.key, live); err != nil {
		return err
	}

	live.Object["spec"] = spec

	return w.Client.Update(w.ctx, live, client.FieldValidation("Strict"))
}

func (t *fieldTrial[R, S, M]) effects() (stateDump, error) {
	if t.announced {
		return t.announcements()
	}

	all, err := t.dumpState()

	return all.without(t.own), err
}

// announcements returns the conditions' messages, or for an immutable kind its events. The events of a kind that
// can be edited pile up from edit to edit, and so would always differ.
func (t *fieldTrial[R, S, M]) announcements() (stateDump, error) {
	if t.suite.Immutable {
		return stateDump{"the events": strings.Join(t.Events(), "\n")}, nil
	}

	resource, err := t.Resource()
	if err != nil {
		return nil, err
	}

	result := stateDump{}
	for _, condition := range progress.Of(resource).Conditions {
		result[condition.Type] = condition.Message
	}

	return result, nil
}

func (t *fieldTrial[R, S, M]) expectRefusal(path string) error {
	resource, err := t.Resource()
	if err != nil {
		return err
	}

	stalled := meta.FindStatusCondition(progress.Of(resource).Conditions, component.ConditionStalled)
	if stalled == nil || stalled.Status != metav1.ConditionTrue || !strings.Contains(stalled.Message, path) {
		return errors.New("no Stalled condition names it")
	}

	return nil
}

// reportsUnsupported looks for a condition that says "unsupported" and names the field, or one that holds it.
func (t *fieldTrial[R, S, M]) reportsUnsupported(path string) (bool, error) {
	resource, err := t.Resource()
	if err != nil {
		return false, err
	}

	for _, condition := range progress.Of(resource).Conditions {
		if !strings.Contains(strings.ToLower(condition.Reason+condition.Message), "unsupported") {
			continue
		}

		for _, named := range fieldName.FindAllString(condition.Message, -1) {
			named = index.ReplaceAllString(named, "[]")
			if path == named || strings.HasPrefix(path, named+".") || strings.HasPrefix(path, named+"[]") {
				return true, nil
			}
		}
	}

	return false, nil
}

var (
	fieldName = regexp.MustCompile(`spec(\.\w+(\[\d+\])?)+`)
	index     = regexp.MustCompile(`\[\d+\]`)
)
