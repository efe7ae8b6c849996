package seal

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
	"github.com/quartet-operators/quartet/shared/convert"
)

// Key signs and verifies records. An empty key verifies none.
type Key []byte

// IsMissing reports whether the operator runs without its key, because the Secret has been lost.
func (k Key) IsMissing() bool {
	return len(k) == 0
}

// sign returns the seal of a list of values.
func (k Key) sign(values ...any) string {
	// Structs become maps, whose keys are sorted. Neither the order of a struct's fields nor a new optional field
	// then changes a seal.
	canonical := convert.Must[any](values)

	mac := hmac.New(sha256.New, k)
	mac.Write([]byte(asjson.Text(canonical) + "\n"))

	return base64.RawStdEncoding.EncodeToString(mac.Sum(nil))
}

// verify reports whether this key made the seal, for exactly these values.
func (k Key) verify(seal string, values ...any) bool {
	if k.IsMissing() {
		return false
	}

	expected := k.sign(values...)

	return hmac.Equal([]byte(seal), []byte(expected))
}
