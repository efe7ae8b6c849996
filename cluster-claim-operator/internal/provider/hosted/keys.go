package hosted

import (
	"context"
	"encoding/json"
	"fmt"
	"net/netip"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"k8s.io/client-go/util/keyutil"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/addons"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/approval/seal"
	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/config"
	"github.com/quartet-operators/quartet/shared/component"
	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/shared/pki"
)

const (
	keysSecret = "keyring"
	keysFile   = "keys.json"
	// A rotation's stages outlast every owner's certificate.
	caValidity = 10 * 365 * 24 * time.Hour
	overlap    = 3 * access.Longest

	serving = "serving"
	admin   = "admin"
	kubelet = "kubelet"
	proxy   = "proxy"

	tunnelServing = "konnectivity-serving"
)

// keys are one JSON value, so that each change is atomic. Every later release must read it.
type keys struct {
	Cluster    pki.Keyring `json:"cluster"`
	FrontProxy pki.Keyring `json:"frontProxy"`
	// Tokens signs service accounts' tokens, and never changes.
	Tokens []byte `json:"tokens"`
}

func readKeys(ctx context.Context, reader client.Reader, home string) (k keys, _ *corev1.Secret, err error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: keysSecret}}
	if err = reader.Get(ctx, client.ObjectKeyFromObject(secret), secret); err == nil && json.Unmarshal(secret.Data[keysFile], &k) != nil {
		err = fmt.Errorf(
			"the Secret %s/%s is damaged. Delete it, and the operator puts its own copy back", home, keysSecret)
	}

	return k, secret, client.IgnoreNotFound(err)
}

func (s State) policies() (cluster, frontProxy pki.Policy) {
	user := func(name string, groups ...string) pki.Request {
		return pki.Request{CommonName: name, Groups: groups, Client: true}
	}

	common := pki.Policy{Validity: s.settings.Validity.Duration, CAValidity: caValidity, Overlap: overlap}

	cluster = common
	cluster.Name = "kubernetes"
	cluster.Leaves = map[string]pki.Request{
		serving:           s.apiServerCertificate(),
		admin:             user(config.Operator, "system:masters"),
		kubelet:           user(addons.KubeletClient),
		controllerManager: user("system:" + controllerManager),
		scheduler:         user("system:" + scheduler),
		tunnelServer:      user(addons.TunnelServer),
		tunnelServing:     s.withPublicName(pki.Request{CommonName: tunnelServer, Server: true}),
	}

	frontProxy = common
	frontProxy.Name = "front-proxy"
	frontProxy.Leaves = map[string]pki.Request{proxy: user("front-proxy-client")}

	return cluster, frontProxy
}

func (s State) apiServerCertificate() pki.Request {
	return s.withPublicName(pki.Request{
		CommonName: apiServer,
		Server:     true,
		IPs:        []netip.Addr{netip.MustParseAddr("127.0.0.1"), s.Networks.APIAddress()},
		DNSNames: []string{
			insideHost(s.Home), "localhost",
			"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc.cluster.local",
		},
	})
}

// withPublicName adds the host that owners and workers call.
func (s State) withPublicName(server pki.Request) pki.Request {
	host, _ := s.address(apiPort)

	if ip, err := netip.ParseAddr(host); err == nil {
		server.IPs = append(server.IPs, ip)
	} else if host != "" && !slices.Contains(server.DNSNames, host) {
		server.DNSNames = append(server.DNSNames, host)
	}

	return server
}

func (s State) keySteps() (cluster, frontProxy pki.Step) {
	health := s.Health()
	settled := health.ControlPlane.Done() && health.Rest.Done()
	own, proxies := s.policies()

	return s.keys.Cluster.Next(own, s.now, settled), s.keys.FrontProxy.Next(proxies, s.now, settled)
}

// KeepKeys issues, renews and rotates. The pods are rendered from the next observation.
func KeepKeys(ctx context.Context, pass *component.Pass, s State) (outcome.Outcome, error) {
	cluster, frontProxy := s.keySteps()
	if cluster == pki.None && frontProxy == pki.None {
		return outcome.Done(), nil
	}

	issuing := outcome.Waiting("IssuingCertificates", "issuing the control plane's certificates").After(time.Second)

	stored, secret, err := readKeys(ctx, pass.Live, s.Home)
	if err != nil || !reflect.DeepEqual(stored, s.keys) {
		return issuing, err
	}

	if err := pass.Confirm(ctx); err != nil {
		return issuing, err
	}

	if secret.UID == "" {
		if restored, err := s.restoreKeys(ctx, pass, secret); restored || err != nil {
			return issuing, err
		}
	}

	next, err := s.takeKeySteps(stored, cluster, frontProxy)
	if err != nil {
		return issuing, err
	}

	return issuing, storeKeys(ctx, pass.Client, secret, []byte(seal.Text(next)))
}

func (s State) takeKeySteps(k keys, cluster, frontProxy pki.Step) (keys, error) {
	clusterPolicy, frontProxyPolicy := s.policies()

	var err error
	if cluster != pki.None {
		k.Cluster, err = k.Cluster.Take(cluster, clusterPolicy, s.now)
		if err != nil {
			return keys{}, err
		}
	}

	if frontProxy != pki.None {
		k.FrontProxy, err = k.FrontProxy.Take(frontProxy, frontProxyPolicy, s.now)
		if err != nil {
			return keys{}, err
		}
	}

	if k.Tokens == nil {
		k.Tokens, err = keyutil.MakeEllipticPrivateKeyPEM()
	}

	return k, err
}

func storeKeys(ctx context.Context, writer client.Writer, keyring *corev1.Secret, content []byte) error {
	// The label puts it in the cache. It is no child, since nothing could render it again.
	keyring.Labels = map[string]string{"app.kubernetes.io/managed-by": config.Operator}
	keyring.Data = map[string][]byte{keysFile: content}

	if keyring.UID == "" {
		return writer.Create(ctx, keyring)
	}

	return writer.Update(ctx, keyring)
}

// files are all that one container may read. Only the controller manager has the CA's key.
func (s State) files(name string) map[string][]byte {
	cluster := s.keys.Cluster
	files := map[string][]byte{"ca.crt": cluster.Bundle()}

	addPair := func(stem string, pair pki.Pair) {
		files[stem+".crt"] = pair.Cert
		files[stem+".key"] = pair.Key
	}

	addKubeconfig := func(host string) {
		files["kubeconfig"] = access.Kubeconfig(name, serverAt(host, apiPort), cluster.Bundle(), cluster.Leaves[name])
	}

	switch name {
	case apiServer:
		addPair(serving, cluster.Leaves[serving])
		addPair(kubelet, cluster.Leaves[kubelet])
		addPair(proxy, s.keys.FrontProxy.Leaves[proxy])
		files["proxy-ca.crt"] = s.keys.FrontProxy.Bundle()
		files["tokens.key"] = s.keys.Tokens
		files[egressFile] = []byte(egressConfiguration)
	case controllerManager:
		addKubeconfig(insideHost(s.Home))
		addPair("signer", cluster.Signer)
		files["tokens.key"] = s.keys.Tokens
	case scheduler:
		addKubeconfig(insideHost(s.Home))
	case tunnelServer:
		addKubeconfig("localhost")
		addPair(serving, cluster.Leaves[tunnelServing])
	}

	return files
}

// Open is for the operator, which calls from inside the cluster.
func Open(ctx context.Context, live client.Reader, id string) (access.Door, error) {
	k, _, err := readKeys(ctx, live, HomeOf(id))
	own := k.Cluster.Leaves[admin]

	return access.Door{
		Signer: k.Cluster.Signer,
		Admin: &rest.Config{
			Host:            serverAt(insideHost(HomeOf(id)), apiPort),
			TLSClientConfig: rest.TLSClientConfig{CAData: k.Cluster.Bundle(), CertData: own.Cert, KeyData: own.Key},
		},
	}, err
}
