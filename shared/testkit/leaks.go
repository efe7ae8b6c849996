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
	journal *journal
	public  []string
	seen    sets.Set[string]
	secrets []passage
	texts   []passage
}

// passage is a text, and where it was found.
type passage struct {
	source string
	text   string
}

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
			f.collectSecret(secret)
			continue
		}

		text, err := json.Marshal(object)
		if err != nil {
			return err
		}

		f.texts = append(f.texts, passage{source: kubesim.Name(object), text: string(text)})
	}

	f.add(&f.texts, "text ", "an event", f.journal.events)
	f.add(&f.texts, "text ", "the log", f.journal.logs)

	return nil
}

func (f *leakFinder) collectSecret(secret *corev1.Secret) {
	for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
		value := secret.Data[key]
		if slices.Contains(f.public, key) && string(value) != marker {
			continue
		}

		f.add(&f.secrets, "secret ", fmt.Sprintf("key %s of Secret %s", key, secret.Name), printedForms(value))
	}
}

func (f *leakFinder) add(list *[]passage, class, source string, texts []string) {
	for _, text := range texts {
		if f.isNew(class + text) {
			*list = append(*list, passage{source: source, text: text})
		}
	}
}

func (f *leakFinder) isNew(key string) bool {
	if f.seen.Has(key) {
		return false
	}

	f.seen.Insert(key)

	return true
}

// printedForms are the ways in which a value could leak: in base64, as a list of numbers, and line by line.
func printedForms(value []byte) (forms []string) {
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
