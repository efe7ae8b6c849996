package testkit

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/quartet-operators/quartet/shared/testkit/internal/kubesim"
)

// A shorter value, such as a user's name, could turn up anywhere by chance.
const shortestSecret = 12

// leakFinder compares every value that a Secret has ever had with every text that the operator has ever
// produced, each pair once.
type leakFinder struct {
	journal        *journal
	public         []string
	seen           sets.Set[string]
	secrets, texts []passage
}

type passage struct{ source, text string }

func (f *leakFinder) look(now kubesim.Snapshot) error {
	oldSecrets := len(f.secrets)
	oldTexts := len(f.texts)

	if err := f.collect(now); err != nil {
		return err
	}

	for i, secret := range f.secrets {
		unchecked := f.texts
		if i < oldSecrets {
			unchecked = f.texts[oldTexts:]
		}

		for _, place := range unchecked {
			if strings.Contains(place.text, secret.text) {
				return fmt.Errorf("%s appears in %s", secret.source, place.source)
			}
		}
	}

	return nil
}

func (f *leakFinder) collect(now kubesim.Snapshot) error {
	for _, object := range now.All() {
		if !f.isNew("version " + object.GetResourceVersion()) {
			continue
		}

		if secret, isSecret := object.(*corev1.Secret); isSecret {
			for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
				if slices.Contains(f.public, key) && string(secret.Data[key]) != marker {
					continue
				}

				f.add(&f.secrets, "secret ", fmt.Sprintf("key %s of Secret %s", key, secret.Name), telltales(secret.Data[key]))
			}

			continue
		}

		text, err := json.Marshal(object)
		if err != nil {
			return err
		}

		f.texts = append(f.texts, passage{kubesim.Name(object), string(text)})
	}

	f.add(&f.texts, "text ", "an event", f.journal.events)
	f.add(&f.texts, "text ", "the log", f.journal.logs)

	return nil
}

func (f *leakFinder) add(list *[]passage, class, source string, texts []string) {
	for _, text := range texts {
		if f.isNew(class + text) {
			*list = append(*list, passage{source, text})
		}
	}
}

func (f *leakFinder) isNew(key string) bool {
	defer f.seen.Insert(key)

	return !f.seen.Has(key)
}

// telltales are a value in base64, as a logger prints bytes, and line by line.
func telltales(value []byte) (forms []string) {
	if len(value) >= shortestSecret {
		numbers := strings.Trim(fmt.Sprintf("%d", value), "[]")
		forms = []string{base64.StdEncoding.EncodeToString(value), numbers, strings.ReplaceAll(numbers, " ", ",")}
	}

	for line := range strings.Lines(string(value)) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestSecret && !strings.HasPrefix(line, "-----") {
			forms = append(forms, line)
		}
	}

	return forms
}
