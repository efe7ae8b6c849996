package testkit

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

const marker = "MARKER-planted-in-a-Secret"

// searchSecrets looks for every Secret's content in all other objects, the events and the log. It plays
// each scenario with a marker added to its Secrets, and then puts the marker in place of each value in
// turn, since it is error messages that tend to quote.
func searchSecrets[R component.Resource, S any, M Model](w *World[R, S, M], _ *chooser) (string, error) {
	planted := 0
	for _, scenario := range w.suite.Scenarios {
		scenario.Objects = withMarkers(scenario.Objects)

		if err := w.reset(); err != nil {
			return "", err
		}

		w.journal.observer = (&leakFinder{
			journal: w.journal,
			public:  w.suite.PublicKeys,
			seen:    sets.New[string](),
		}).look

		for index := range scenario.steps() {
			_, err := w.play(scenario, index)

			// Spoiling takes long, and goes through the same code after every step.
			if err == nil && index == 0 {
				err = w.spoilSecrets(&planted)
			}

			if err == nil {
				err = w.checkInvariants()
			}

			if err != nil {
				return "", scenario.at(index, err)
			}
		}
	}

	return fmt.Sprintf("%d values of Secrets", planted), nil
}

func withMarkers(objects []client.Object) []client.Object {
	objects = slices.Clone(objects)
	for i, object := range objects {
		if secret, ok := object.(*corev1.Secret); ok {
			secret = secret.DeepCopy()
			if secret.StringData == nil {
				secret.StringData = map[string]string{}
			}

			secret.StringData["marker"] = marker
			objects[i] = secret
		}
	}

	return objects
}

func (w *World[R, S, M]) spoilSecrets(planted *int) error {
	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return err
	}

	for _, secret := range kubesim.OfType[*corev1.Secret](now) {
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			*planted++

			for _, value := range [][]byte{[]byte(marker), secret.Data[key]} {
				if err := w.setSecret(secret, key, value); err != nil {
					return fmt.Errorf("with the marker as key %s of Secret %s: %w", key, secret.Name, err)
				}
			}
		}
	}

	return w.Settle()
}

// setSecret gives the operator a few rounds only, since with a spoilt Secret it may rightly fail for ever.
func (w *World[R, S, M]) setSecret(secret *corev1.Secret, key string, value []byte) error {
	before := secret.DeepCopy()
	after := secret.DeepCopy()
	before.Data, after.Data = nil, map[string][]byte{key: value}
	if err := w.Client.Patch(w.ctx, after, client.MergeFrom(before)); err != nil {
		return err
	}

	for range 3 {
		if _, err := w.Round(); err != nil {
			return err
		}
	}

	return w.checkInvariants()
}
