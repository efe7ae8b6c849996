package remote

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// secretPrefix keeps a provider from naming any other Secret in the operator's namespace.
const secretPrefix = "ceph-client-"

// Grant is all that it takes to use a claim's storage.
type Grant struct {
	// Unless Outcome is done, there is nothing else.
	outcome.Outcome
	Monitors []string
	// Secrets are by name, and are only those that the classes refer to.
	Secrets map[string]map[string]string
	// SnapshotClass is nil if the provider offers none.
	Class, SnapshotClass *Class

	RadosNamespace, SubvolumeGroup, KernelMountOptions string
}

// Class is a StorageClass or a VolumeSnapshotClass.
type Class struct{ Parameters, Labels, Annotations map[string]string }

// SecretNames are the values of the parameters that name Secrets.
func (c *Class) SecretNames() (names []string) {
	if c != nil {
		for _, key := range slices.Sorted(maps.Keys(c.Parameters)) {
			if strings.HasSuffix(key, "-secret-name") {
				names = append(names, c.Parameters[key])
			}
		}
	}

	return names
}

type profile struct {
	RBD    struct{ RadosNamespace string }
	CephFS struct {
		SubVolumeGroup, RadosNamespace string
		KernelMountOptions             map[string]string
	}
}

// readGrant decodes each resource by its kind, and skips those that it does not know.
func readGrant(answer *pb.Config, claim Claim) (grant Grant, _ outcome.Outcome) {
	className := "cephfs"
	offered := map[string]map[string]string{}

	if claim.Block {
		className = "ceph-rbd"
	}

	var typed profile
	var group map[string]string
	for _, item := range answer.GetResources() {
		class := &Class{Labels: item.GetLabels(), Annotations: item.GetAnnotations()}
		var into any = &class.Parameters
		kind := item.GetKind()
		ours := item.GetName() == className
		switch {
		case kind == pb.KindClass && ours:
			grant.Class = class
		case kind == pb.KindSnapshotClass && ours:
			grant.SnapshotClass = class
		case kind == pb.KindProfile:
			into = &typed
		case kind == pb.KindSubvolumeGroup:
			into = &group
		case kind != pb.KindSecret:
			continue
		}

		if json.Unmarshal(item.GetData(), into) != nil {
			return Grant{}, unreadable("its %s %s is not the JSON of one", item.GetKind(), item.GetName())
		}

		if item.GetKind() == pb.KindSecret {
			offered[item.GetName()] = class.Parameters
		}
	}

	if len(grant.Class.SecretNames()) == 0 {
		return Grant{}, unreadable(
			"it has no StorageClass %s with Secrets. The provider may hold a claim of this name with another type",
			className)
	}

	grant.Secrets = map[string]map[string]string{}
	for _, name := range append(grant.Class.SecretNames(), grant.SnapshotClass.SecretNames()...) {
		if !strings.HasPrefix(name, secretPrefix) || len(validation.IsDNS1123Subdomain(name)) > 0 || len(offered[name]) == 0 {
			return Grant{}, unreadable(
				"a class refers to the Secret %q, which is not in it, or is not called %s...", name, secretPrefix)
		}

		grant.Secrets[name] = offered[name]
	}

	parameters := grant.Class.Parameters
	if claim.EncryptionMethod != "" && (parameters["encrypted"] != "true" || parameters["encryptionKMSID"] != claim.EncryptionMethod) {
		return Grant{}, unreadable("its StorageClass would not encrypt with spec.encryptionMethod")
	}

	if claim.Block {
		grant.RadosNamespace = cmp.Or(parameters["radosnamespace"], typed.RBD.RadosNamespace)
		return grant, outcome.Done()
	}

	grant.SubvolumeGroup = cmp.Or(parameters["subvolumegroupname"], typed.CephFS.SubVolumeGroup)
	grant.RadosNamespace = cmp.Or(group["radosNamespace"], typed.CephFS.RadosNamespace)

	var options []string
	for _, key := range slices.Sorted(maps.Keys(typed.CephFS.KernelMountOptions)) {
		options = append(options, strings.TrimSuffix(key+"="+typed.CephFS.KernelMountOptions[key], "="))
	}

	grant.KernelMountOptions = strings.Join(options, ",")

	return grant, outcome.Done()
}
