package addons

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/quartet-operators/quartet/cluster-claim-operator/internal/access"
)

// rememberedObjects is enough for a thousand clusters. With more, a survey only takes more requests.
const rememberedObjects = 1 << 16

// Resolver looks up a host name, as net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Client implements Clusters for real API servers.
type Client struct {
	resolver Resolver
	// current holds the fingerprints of objects that were found up to date, so that they need no further dry run.
	current *lru.Cache
}

// NewClient returns a Client that knows no cluster yet.
func NewClient(resolver Resolver) *Client {
	return &Client{resolver: resolver, current: lru.New(rememberedObjects)}
}

// Survey implements Clusters.
func (c *Client) Survey(ctx context.Context, target Target) Survey {
	survey, err := c.survey(ctx, target)
	if err != nil {
		return Survey{Problem: access.StableMessage(err)}
	}

	return survey
}

func (c *Client) survey(ctx context.Context, target Target) (Survey, error) {
	api, err := connect(target)
	if err != nil {
		return Survey{}, err
	}

	var survey Survey
	if !target.Settings.ManifestsOnly {
		survey, err = c.surveyHosted(ctx, api, target)
		if err != nil {
			return Survey{}, err
		}
	}

	objects, err := Render(target.Settings, survey.Addresses)
	if err != nil {
		survey.InvalidManifest = err.Error()
	}

	// A manifest may replace a built-in object. While the manifests cannot be read, an update would undo that.
	mayUpdate := !target.Settings.ManifestsMissing && survey.InvalidManifest == ""

	for _, desired := range objects {
		id := IDOf(desired)

		live, err := read(ctx, api, desired)
		if err != nil {
			return Survey{}, err
		}

		if isDown(id, live) {
			survey.Down = append(survey.Down, id)
		}

		if live == nil {
			survey.Outdated = append(survey.Outdated, id)
			continue
		}

		if !mayUpdate || isTakenOver(live) {
			continue
		}

		if !c.isCurrent(ctx, api, desired, live) {
			survey.Outdated = append(survey.Outdated, id)
		}
	}

	return survey, nil
}

// surveyHosted reads what only a hosted cluster needs. For other clusters, Cluster API reports on the workers.
func (c *Client) surveyHosted(ctx context.Context, api client.Client, target Target) (Survey, error) {
	workers, ready, err := countWorkers(ctx, api)
	if err != nil {
		return Survey{}, err
	}

	system := &corev1.Namespace{}
	if err := api.Get(ctx, client.ObjectKey{Name: metav1.NamespaceSystem}, system); err != nil {
		return Survey{}, err
	}

	return Survey{
		UID:          string(system.UID),
		Addresses:    c.resolve(ctx, target.Settings.Host),
		Workers:      workers,
		ReadyWorkers: ready,
	}, nil
}

// Apply implements Clusters.
func (c *Client) Apply(ctx context.Context, target Target, survey Survey) []Failure {
	api, err := connect(target)
	if err != nil {
		return []Failure{{Object: survey.Outdated[0], Message: access.StableMessage(err)}}
	}

	// The survey has reported an invalid manifest already.
	objects, _ := Render(target.Settings, survey.Addresses)

	var failures []Failure
	for _, desired := range objects {
		id := IDOf(desired)
		if !slices.Contains(survey.Outdated, id) {
			continue
		}

		if err := write(ctx, api, desired); err != nil {
			failures = append(failures, failureOf(id, err, target.Settings))
		}
	}

	return failures
}

func failureOf(id ID, err error, settings Settings) Failure {
	failure := Failure{Object: id, Message: access.StableMessage(err), Refused: isRefusal(err)}

	// The API server's message may quote the object, and would show a Secret's content in the ClusterManager's status.
	var answer apierrors.APIStatus
	if errors.As(err, &answer) && settings.comesFromSecret(id) {
		statusText := http.StatusText(int(answer.Status().Code))
		failure.Message = statusText + " (the details are left out, since it comes from a Secret)"
	}

	return failure
}

func connect(target Target) (client.Client, error) {
	return access.Connect(&rest.Config{
		Host: target.Server,
		TLSClientConfig: rest.TLSClientConfig{
			CAData:   target.Settings.CA,
			CertData: target.Login.Cert,
			KeyData:  target.Login.Key,
		},
		// Calls are made one at a time, so client-go's own limit would only make a survey take seconds.
		QPS: -1,
		// The owner's cluster must not be able to fill the operator's log.
		WarningHandler: rest.NoWarnings{},
	})
}

// resolve leaves out loopback and link-local addresses, with which a worker would call itself.
func (c *Client) resolve(ctx context.Context, host string) []netip.Addr {
	// A name that only the owners' resolvers know is no failure of the cluster. The result is then just empty.
	found, _ := c.resolver.LookupNetIP(ctx, "ip4", host)

	var addresses []netip.Addr
	for _, address := range found {
		if address.IsGlobalUnicast() {
			addresses = append(addresses, address.Unmap())
		}
	}

	slices.SortFunc(addresses, netip.Addr.Compare)

	return slices.Compact(addresses)
}

func isRefusal(err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err)
}
