package clusterspec

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// The sizes of the digests that a thumbprint can be, in bytes.
const (
	sha1Size   = 20
	sha256Size = 32
)

// NormalizeThumbprint returns a certificate's thumbprint as vSphere's client spells it: in upper case, with colons.
// An empty thumbprint stays empty.
func NormalizeThumbprint(given string) (string, error) {
	withoutColons := strings.ReplaceAll(given, ":", "")
	digits := strings.Join(strings.Fields(withoutColons), "")
	if digits == "" {
		return "", nil
	}

	digest, err := hex.DecodeString(digits)

	hasKnownSize := len(digest) == sha1Size || len(digest) == sha256Size
	if err != nil || !hasKnownSize {
		return "", errors.New("must be a SHA-1 or SHA-256 digest: 40 or 64 hexadecimal digits, with or without colons")
	}

	withSpaces := fmt.Sprintf("% X", digest)

	return strings.ReplaceAll(withSpaces, " ", ":"), nil
}
