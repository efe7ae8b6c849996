// Package seal makes the records of requests and approvals unforgeable. Admission and the operator write them
// with a key that nobody else has, so a record that was written while admission was away counts for nothing.
// Every later release must accept the seals of this one.
package seal

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Key seals records. An empty one accepts none.
type Key []byte

// of goes by way of maps, so that neither the order of a type's fields nor a new optional one changes a seal.
func (k Key) of(parts ...any) string {
	var plain any
	text, _ := json.Marshal(parts)
	_ = json.Unmarshal(text, &plain)
	mac := hmac.New(sha256.New, k)
	_ = json.NewEncoder(mac).Encode(plain)

	return base64.RawStdEncoding.EncodeToString(mac.Sum(nil))
}

func (k Key) made(seal string, parts ...any) bool {
	return len(k) > 0 && hmac.Equal([]byte(seal), []byte(k.of(parts...)))
}

func read[T any](object metav1.Object, annotation string) (record T) {
	_ = json.Unmarshal([]byte(object.GetAnnotations()[annotation]), &record)
	return record
}

// Text is a record as an annotation holds it.
func Text(record any) string {
	text, _ := json.Marshal(record)
	return string(text)
}

func write(object metav1.Object, annotation string, record any) {
	object.SetAnnotations(labels.Merge(object.GetAnnotations(), labels.Set{annotation: Text(record)}))
}
