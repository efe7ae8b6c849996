package share

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strconv"
)

// Operator is the provider's name. It is the field manager, and the managed-by label of its objects.
const Operator = "storage-provider"

const (
	provisionerSuffix = "-provisioner"
	nodeSuffix        = "-node"
)

// Name returns the name of a claim's share, in Kubernetes and in Ceph. It is a hash, so that text from a client
// never appears in a Ceph command.
func Name(tenant, claim string) string {
	hash := sha256.Sum256([]byte(tenant + "/" + claim))

	return fmt.Sprintf("share-%.10x", hash)
}

// UserNames returns the names of a share's two Ceph users for one key generation. They include a hash of the
// ticket's ID, so that the keys of an earlier ticket's holder never work again.
func UserNames(share, ticketID string, generation int32) (provisioner, node string) {
	ticketHash := sha256.Sum256([]byte(ticketID))
	prefix := fmt.Sprintf("%s-%.4x-%d", share, ticketHash, generation)

	return prefix + provisionerSuffix, prefix + nodeSuffix
}

// userNamePattern matches SHARE-TICKETHASH-GENERATION-ROLE.
var userNamePattern = regexp.MustCompile(`^(.+-[0-9a-f]{8})-([0-9]+)-[a-z]+$`)

// parseUserName takes apart a name from UserNames. For any other name, it returns "" and 0.
func parseUserName(name string) (shareAndTicket string, generation int) {
	parts := userNamePattern.FindStringSubmatch(name)
	if parts == nil {
		return "", 0
	}

	// The pattern allows only digits. A number that is too large becomes the largest int.
	generation, _ = strconv.Atoi(parts[2])

	return parts[1], generation
}
