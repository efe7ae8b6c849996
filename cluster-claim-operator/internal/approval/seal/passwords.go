package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	claimv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/claim/v1alpha1"
	clusterv1 "github.com/quartet-operators/quartet/cluster-claim-operator/api/cluster/v1alpha1"
)

// IsConcealed reports whether a password is stored encrypted.
func IsConcealed(password string) bool {
	return strings.HasPrefix(password, clusterv1.ConcealedPrefix)
}

// Conceal encrypts the passwords of a claim or a manager, and takes them out of kubectl's copy of its manifest.
func (k Key) Conceal(object client.Object) {
	settings, cluster := vSphereOf(object)
	if settings == nil || len(k) == 0 {
		return
	}

	settings.Password = k.encrypt(settings.Password, cluster)
	settings.LoginPassword = k.encrypt(settings.LoginPassword, cluster)
	scrubLastApplied(object)
}

// Reveal decrypts the passwords of a claim or a manager. One that was encrypted with another key, or for
// another cluster, stays as it is.
func (k Key) Reveal(object client.Object) {
	if settings, cluster := vSphereOf(object); settings != nil {
		*settings = k.revealed(*settings, cluster)
	}
}

func (k Key) revealed(settings clusterv1.VSphere, cluster client.ObjectKey) clusterv1.VSphere {
	settings.Password = k.decrypt(settings.Password, cluster)
	settings.LoginPassword = k.decrypt(settings.LoginPassword, cluster)

	return settings
}

func vSphereOf(object client.Object) (*clusterv1.VSphere, client.ObjectKey) {
	switch typed := object.(type) {
	case *claimv1.ClusterClaim:
		return &typed.Spec.VSphere, client.ObjectKey{Namespace: typed.Namespace, Name: typed.Spec.ClusterName}
	case *clusterv1.ClusterManager:
		return &typed.VSphere, client.ObjectKeyFromObject(typed)
	}

	return nil, client.ObjectKey{}
}

// encrypt gives the same text each time, so that applying a manifest again changes nothing.
func (k Key) encrypt(password string, cluster client.ObjectKey) string {
	if password == "" || IsConcealed(password) {
		return password
	}

	aead := k.passwordCipher()
	digest := sha256.Sum256([]byte(k.of("password nonce", cluster.String(), password)))
	nonce := digest[:aead.NonceSize()]

	sealed := aead.Seal(nonce, nonce, []byte(password), []byte(cluster.String()))

	return clusterv1.ConcealedPrefix + base64.RawStdEncoding.EncodeToString(sealed)
}

func (k Key) decrypt(text string, cluster client.ObjectKey) string {
	encoded, concealed := strings.CutPrefix(text, clusterv1.ConcealedPrefix)
	if !concealed {
		return text
	}

	aead := k.passwordCipher()

	sealed, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil || len(sealed) < aead.NonceSize() {
		return text
	}

	password, err := aead.Open(nil, sealed[:aead.NonceSize()], sealed[aead.NonceSize():], []byte(cluster.String()))
	if err != nil {
		return text
	}

	return string(password)
}

func (k Key) passwordCipher() cipher.AEAD {
	key := sha256.Sum256([]byte(k.of("password key")))

	// Neither can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(key[:])
	aead, _ := cipher.NewGCM(block)

	return aead
}

// scrubLastApplied keeps the fields, so that kubectl still removes one that a later manifest lacks.
func scrubLastApplied(object client.Object) {
	annotations := object.GetAnnotations()

	var applied map[string]any
	if json.Unmarshal([]byte(annotations[corev1.LastAppliedConfigAnnotation]), &applied) != nil {
		return
	}

	for _, path := range [][]string{{"spec", "providerVsphereSpec"}, {"vsphereSpec"}} {
		found, _, _ := unstructured.NestedFieldNoCopy(applied, path...)
		settings, _ := found.(map[string]any)

		for _, field := range []string{"vmPassword", "vcenterPassword"} {
			if settings[field] != nil {
				settings[field] = "(hidden)"
				annotations[corev1.LastAppliedConfigAnnotation] = Text(applied)
			}
		}
	}
}
