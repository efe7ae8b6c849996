package nodegroup

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/quartet-operators/quartet/doris-operator/internal/doris"
)

const (
	// DefaultToken is the token of a meta service whose conf sets none. Doris's documentation gives it, so it is not
	// a secret.
	DefaultToken = "greedisgood9999"
	// TokenKey is the key under which a Secret holds a token.
	TokenKey = "token"

	tokenSetting = "http_token"
	// tokenAnnotation changes the revision, and so restarts pods that ran without the generated token.
	tokenAnnotation = "doris.quartet.dev/token"
)

// IsMetaService reports whether the group runs the meta service's program. The recycler runs it too.
func (g Group) IsMetaService() bool {
	return g.Role == doris.MetaService || g.Role == doris.Recycler
}

// MetaServiceEndpoint returns the host and port at which clients reach a meta service whose conf has been read.
func (g Group) MetaServiceEndpoint() string {
	return fmt.Sprintf("%s.%s:%d", g.Service.Name, g.Namespace, g.Settings.mainPort())
}

// Token returns the token that a meta service has from the user's conf file, or else DefaultToken.
func (g Group) Token() string {
	return cmp.Or(g.Settings.Conf[tokenSetting], DefaultToken)
}

// UseGeneratedToken gives a meta service the token, unless its conf sets a token of its own.
func (g *Group) UseGeneratedToken(token string) {
	text := g.ConfCopy[g.ConfFile()]

	// Doris takes the last value of a key, so it is enough to append the setting. If the user has no conf file, the
	// copy holds only the token. That loses nothing, because the image's conf file sets only defaults.
	if g.Token() == DefaultToken {
		text = fmt.Appendf(slices.Clone(text), "\n%s = %s\n", tokenSetting, token)
		g.RestartAnnotations = labels.Merge(g.RestartAnnotations, labels.Set{tokenAnnotation: "generated"})
	}

	g.ConfCopy = map[string][]byte{g.ConfFile(): text}
	g.HasGeneratedToken = true
}
