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

		finder := &leakFinder{journal: w.journal, public: w.suite.PublicKeys, seen: sets.New[string]()}
		w.journal.observer = finder.look

		for index := range scenario.steps() {
			if _, err := w.play(scenario, index); err != nil {
				return "", scenario.at(index, err)
			}

			// Replacing every value takes long, and would go through the same code after every step.
			if index == 0 {
				count, err := w.plantMarkerInEachValue()
				if err != nil {
					return "", scenario.at(index, err)
				}

				planted += count
			}

			if err := w.checkInvariants(); err != nil {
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

// plantMarkerInEachValue replaces each value of each Secret with the marker, and then puts it back. It returns how
// many values there were.
func (w *World[R, S, M]) plantMarkerInEachValue() (int, error) {
	now, err := w.mirror.Now(w.ctx)
	if err != nil {
		return 0, err
	}

	planted := 0

	for _, secret := range kubesim.OfType[*corev1.Secret](now) {
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			planted++

			for _, value := range [][]byte{[]byte(marker), secret.Data[key]} {
				if err := w.setSecret(secret, key, value); err != nil {
					return 0, fmt.Errorf("with the marker as key %s of Secret %s: %w", key, secret.Name, err)
				}
			}
		}
	}

	return planted, w.Settle()
}

// setSecret gives the operator a few rounds only, since with a wrong value it may rightly fail for ever.
func (w *World[R, S, M]) setSecret(secret *corev1.Secret, key string, value []byte) error {
	before := secret.DeepCopy()
	after := secret.DeepCopy()
	before.Data = nil
	after.Data = map[string][]byte{key: value}

	if err := w.Client.Patch(w.ctx, after, client.MergeFrom(before)); err != nil {
		return err
	}

	if err := w.playRounds(3); err != nil {
		return err
	}

	return w.checkInvariants()
}
