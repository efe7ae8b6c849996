package remote

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

// secretPrefix must begin the name of each Secret from a provider. So a provider cannot name any other Secret in the
// operator's namespace.
const secretPrefix = "ceph-client-"

// Grant is all that a client needs to use a claim's storage.
type Grant struct {
	// Outcome is that of fetching the grant. Unless it is done, the other fields are empty.
	outcome.Outcome

	Monitors []string
	// Secrets has the data of each Secret that the classes refer to, by the Secret's name.
	Secrets map[string]map[string]string

	Class *Class
	// SnapshotClass is nil if the provider offers none.
	SnapshotClass *Class

	// RadosNamespace holds the images. For a file system, it holds the driver's journal.
	RadosNamespace string
	// SubvolumeGroup and KernelMountOptions are set only for a file system.
	SubvolumeGroup     string
	KernelMountOptions string
}

// Class is a StorageClass or a VolumeSnapshotClass, as a provider describes it.
type Class struct {
	Parameters  map[string]string
	Labels      map[string]string
	Annotations map[string]string
}

// secretNames returns the values of the parameters that name Secrets. A nil class has none.
func (c *Class) secretNames() []string {
	if c == nil {
		return nil
	}

	var names []string
	for _, key := range slices.Sorted(maps.Keys(c.Parameters)) {
		if strings.HasSuffix(key, "-secret-name") {
			names = append(names, c.Parameters[key])
		}
	}

	return names
}

// clientProfile is the data of a resource of pb.KindProfile.
type clientProfile struct {
	RBD struct {
		RadosNamespace string
	}
	CephFS struct {
		SubVolumeGroup     string
		RadosNamespace     string
		KernelMountOptions map[string]string
	}
}

// grantParser collects the resources of an answer to GetStorageClaimConfig.
type grantParser struct {
	// className is the name of the classes for the claim's type. Others are skipped.
	className string

	class          *Class
	snapshotClass  *Class
	secrets        map[string]map[string]string
	profile        clientProfile
	subvolumeGroup map[string]string
}

// parseGrant reads and checks an answer to GetStorageClaimConfig. It skips the kinds that it does not know.
func parseGrant(answer *pb.Config, claim Claim) (Grant, error) {
	parser := grantParser{className: pb.FileClassName, secrets: map[string]map[string]string{}}
	if claim.Block {
		parser.className = pb.BlockClassName
	}

	for _, item := range answer.GetResources() {
		if err := parser.add(item); err != nil {
			return Grant{}, invalidResource(item)
		}
	}

	if len(parser.class.secretNames()) == 0 {
		return Grant{}, fmt.Errorf("it has no StorageClass %s with Secrets. "+
			"The provider may hold a claim of this name with another type", parser.className)
	}

	secrets, err := parser.referencedSecrets()
	if err != nil {
		return Grant{}, err
	}

	parameters := parser.class.Parameters
	if claim.EncryptionMethod != "" && !encryptsWith(parameters, claim.EncryptionMethod) {
		return Grant{}, errors.New("its StorageClass would not encrypt with spec.encryptionMethod")
	}

	grant := Grant{Secrets: secrets, Class: parser.class, SnapshotClass: parser.snapshotClass}

	// Depending on its version, a provider gives the location in the class's parameters or in the profile.
	if claim.Block {
		grant.RadosNamespace = cmp.Or(parameters["radosnamespace"], parser.profile.RBD.RadosNamespace)

		return grant, nil
	}

	fileProfile := parser.profile.CephFS
	grant.SubvolumeGroup = cmp.Or(parameters["subvolumegroupname"], fileProfile.SubVolumeGroup)
	grant.RadosNamespace = cmp.Or(parser.subvolumeGroup["radosNamespace"], fileProfile.RadosNamespace)
	grant.KernelMountOptions = joinMountOptions(fileProfile.KernelMountOptions)

	return grant, nil
}

func (p *grantParser) add(item *pb.Resource) error {
	kind := item.GetKind()
	hasClassName := item.GetName() == p.className

	switch {
	case kind == pb.KindClass && hasClassName:
		p.class = &Class{Labels: item.GetLabels(), Annotations: item.GetAnnotations()}

		return json.Unmarshal(item.GetData(), &p.class.Parameters)

	case kind == pb.KindSnapshotClass && hasClassName:
		p.snapshotClass = &Class{Labels: item.GetLabels(), Annotations: item.GetAnnotations()}

		return json.Unmarshal(item.GetData(), &p.snapshotClass.Parameters)

	case kind == pb.KindProfile:
		return json.Unmarshal(item.GetData(), &p.profile)

	case kind == pb.KindSubvolumeGroup:
		return json.Unmarshal(item.GetData(), &p.subvolumeGroup)

	case kind == pb.KindSecret:
		return p.addSecret(item)

	default:
		return nil
	}
}

func (p *grantParser) addSecret(item *pb.Resource) error {
	var data map[string]string
	if err := json.Unmarshal(item.GetData(), &data); err != nil {
		return err
	}

	p.secrets[item.GetName()] = data

	return nil
}

// referencedSecrets returns the Secrets that the classes name. It fails unless each is in the answer, and has a name
// that a provider may use.
func (p *grantParser) referencedSecrets() (map[string]map[string]string, error) {
	referenced := map[string]map[string]string{}

	for _, name := range slices.Concat(p.class.secretNames(), p.snapshotClass.secretNames()) {
		data := p.secrets[name]
		if !isAllowedSecretName(name) || len(data) == 0 {
			return nil, fmt.Errorf(
				"a class refers to the Secret %q, which is missing, or has no valid name that begins with %s",
				name, secretPrefix)
		}

		referenced[name] = data
	}

	return referenced, nil
}

// isAllowedSecretName also refuses a template such as ${pvc.name}, which the CSI sidecars would expand.
func isAllowedSecretName(name string) bool {
	return strings.HasPrefix(name, secretPrefix) && len(validation.IsDNS1123Subdomain(name)) == 0
}

func encryptsWith(parameters map[string]string, encryptionMethod string) bool {
	return parameters["encrypted"] == "true" && parameters["encryptionKMSID"] == encryptionMethod
}

// joinMountOptions writes options as mount takes them. One without a value is written as its key alone.
func joinMountOptions(options map[string]string) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(options)) {
		parts = append(parts, strings.TrimSuffix(key+"="+options[key], "="))
	}

	return strings.Join(parts, ",")
}
