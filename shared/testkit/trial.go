package testkit

import (
	"fmt"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/progress"
)

// Trial is a World for a test of one behaviour. Its methods end the test when they fail.
type Trial[R component.Resource, S any, M Model] struct {
	*World[R, S, M]
	t *testing.T
}

// NewTrial returns a Trial in which nothing has been created yet.
func (s Suite[R, S, M]) NewTrial(t *testing.T) Trial[R, S, M] {
	t.Helper()
	return Trial[R, S, M]{World: s.NewWorld(t), t: t}
}

// Must ends the test if the error is not nil.
func (w Trial[R, S, M]) Must(err error) {
	w.t.Helper()

	if err != nil {
		w.t.Fatal(err)
	}
}

// Put creates objects, or replaces those that exist.
func (w Trial[R, S, M]) Put(objects ...client.Object) {
	w.t.Helper()

	for _, object := range objects {
		placed, err := w.place(object)
		w.Must(err)

		present := placed.DeepCopyObject().(client.Object)
		if w.Client.Get(w.ctx, client.ObjectKeyFromObject(placed), present) != nil {
			w.Must(w.Client.Create(w.ctx, placed))
			continue
		}

		placed.SetResourceVersion(present.GetResourceVersion())
		w.Must(w.Client.Update(w.ctx, placed))
	}
}

// Read fills in the object of that name, and reports whether there is one.
func (w Trial[R, S, M]) Read(name string, into client.Object) bool {
	w.t.Helper()
	err := w.Client.Get(w.ctx, client.ObjectKey{Namespace: w.Namespace, Name: name}, into)
	w.Must(client.IgnoreNotFound(err))

	return err == nil
}

// Now returns the resource as the API server has it.
func (w Trial[R, S, M]) Now() R {
	w.t.Helper()
	resource, err := w.Resource()
	w.Must(err)

	return resource
}

// Settled plays rounds until nothing changes any more, and returns the resource.
func (w Trial[R, S, M]) Settled() R {
	w.t.Helper()
	w.Must(w.Settle())

	return w.Now()
}

// Merge edits the resource as Merging does.
func (w Trial[R, S, M]) Merge(text string) {
	w.t.Helper()
	w.Must(w.Edit(Merging[R](text)))
}

// Merging returns an edit that merges YAML into an object. It panics on a field that the type lacks.
func Merging[R client.Object](texts ...string) func(R) {
	return func(object R) {
		for _, text := range texts {
			if err := yaml.UnmarshalStrict([]byte(text), object); err != nil {
				panic(err)
			}
		}
	}
}

// FromYAML returns an object with each text merged into it in turn.
func FromYAML[T any, R interface {
	*T
	client.Object
}](texts ...string) R {
	object := R(new(T))
	Merging[R](texts...)(object)

	return object
}

// Condition returns one of a resource's conditions as "Status Reason: message", or "absent".
func Condition(resource component.Resource, name string) string {
	if found := meta.FindStatusCondition(progress.Of(resource).Conditions, name); found != nil {
		return fmt.Sprintf("%s %s: %s", found.Status, found.Reason, found.Message)
	}

	return "absent"
}

// As returns a client that acts as that user.
func (w Trial[R, S, M]) As(user string, groups ...string) client.Client {
	w.t.Helper()
	config := w.mirror.Follow(w.suite.Env.Config)
	config.Impersonate.UserName = user
	config.Impersonate.Groups = groups
	api, err := client.New(config, client.Options{Scheme: w.suite.Scheme, Mapper: w.Client.RESTMapper()})
	w.Must(err)

	return api
}
