package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/asjson"
)

// IsEncrypted reports whether a password is stored encrypted.
func IsEncrypted(password string) bool {
	return strings.HasPrefix(password, clusterv1.EncryptedPrefix)
}

// EncryptPasswords encrypts the passwords of a ClusterClaim or a ClusterManager in place, and hides them in kubectl's
// copy of the manifest. It does nothing to other kinds.
func (k Key) EncryptPasswords(object client.Object) {
	vSphere, cluster := vSphereOf(object)
	if vSphere == nil || k.IsMissing() {
		return
	}

	vSphere.Password = k.encrypt(vSphere.Password, cluster)
	vSphere.LoginPassword = k.encrypt(vSphere.LoginPassword, cluster)
	hideInLastApplied(object)
}

// DecryptPasswords decrypts the passwords of a ClusterClaim or a ClusterManager in place. A password that was
// encrypted with another key, or for another cluster, stays as it is.
func (k Key) DecryptPasswords(object client.Object) {
	vSphere, cluster := vSphereOf(object)
	if vSphere == nil {
		return
	}

	*vSphere = k.decrypted(*vSphere, cluster)
}

func (k Key) decrypted(vSphere clusterv1.VSphere, cluster client.ObjectKey) clusterv1.VSphere {
	vSphere.Password = k.decrypt(vSphere.Password, cluster)
	vSphere.LoginPassword = k.decrypt(vSphere.LoginPassword, cluster)

	return vSphere
}

// vSphereOf returns the settings that hold an object's passwords, and the cluster that they are for. The settings
// are nil for a kind that has no passwords.
func vSphereOf(object client.Object) (*clusterv1.VSphere, client.ObjectKey) {
	switch typed := object.(type) {
	case *claimv1.ClusterClaim:
		return &typed.Spec.VSphere, client.ObjectKey{Namespace: typed.Namespace, Name: typed.Spec.ClusterName}
	case *clusterv1.ClusterManager:
		return &typed.VSphere, client.ObjectKeyFromObject(typed)
	}

	return nil, client.ObjectKey{}
}

// encrypt returns the prefix, followed by the nonce and the ciphertext in base64.
func (k Key) encrypt(password string, cluster client.ObjectKey) string {
	if password == "" || IsEncrypted(password) {
		return password
	}

	aead := k.passwordCipher()

	// The nonce is derived from the password, so that applying the same manifest again changes nothing.
	digest := sha256.Sum256([]byte(k.sign("password nonce", cluster.String(), password)))
	nonce := digest[:aead.NonceSize()]

	// The cluster is the additional data, so that a copy of the text cannot be decrypted for another cluster.
	ciphertext := aead.Seal(nil, nonce, []byte(password), []byte(cluster.String()))

	return clusterv1.EncryptedPrefix + base64.RawStdEncoding.EncodeToString(slices.Concat(nonce, ciphertext))
}

// decrypt returns the text unchanged if it cannot be decrypted.
func (k Key) decrypt(text string, cluster client.ObjectKey) string {
	encoded, isEncrypted := strings.CutPrefix(text, clusterv1.EncryptedPrefix)
	if !isEncrypted {
		return text
	}

	aead := k.passwordCipher()

	stored, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || len(stored) < aead.NonceSize() {
		return text
	}

	nonce := stored[:aead.NonceSize()]
	ciphertext := stored[aead.NonceSize():]

	password, err := aead.Open(nil, nonce, ciphertext, []byte(cluster.String()))
	if err != nil {
		return text
	}

	return string(password)
}

// passwordCipher returns AES-256-GCM, with a key that is derived from the seal key.
func (k Key) passwordCipher() cipher.AEAD {
	derived := sha256.Sum256([]byte(k.sign("password key")))

	// Neither call can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(derived[:])
	aead, _ := cipher.NewGCM(block)

	return aead
}

// hideInLastApplied replaces the passwords in the annotation in which `kubectl apply` keeps the manifest. The fields
// stay, so that kubectl still removes one that a later manifest lacks.
func hideInLastApplied(object client.Object) {
	annotations := object.GetAnnotations()

	var manifest map[string]any
	if err := json.Unmarshal([]byte(annotations[corev1.LastAppliedConfigAnnotation]), &manifest); err != nil {
		return
	}

	pathInClaim := []string{"spec", "providerVsphereSpec"}
	pathInManager := []string{"vsphereSpec"}

	for _, path := range [][]string{pathInClaim, pathInManager} {
		found, _, _ := unstructured.NestedFieldNoCopy(manifest, path...)
		vSphere, _ := found.(map[string]any)

		for _, field := range []string{"vmPassword", "vcenterPassword"} {
			if vSphere[field] == nil {
				continue
			}

			vSphere[field] = "(hidden)"
			annotations[corev1.LastAppliedConfigAnnotation] = asjson.Text(manifest)
		}
	}
}
