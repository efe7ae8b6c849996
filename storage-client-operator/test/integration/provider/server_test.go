package provider_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	storage "github.com/quartet-operators/quartet/storage-client-operator/api/storage/v1alpha1"
	pb "github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/ticket"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/ceph"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/controller/share"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/keys"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/provider/server"
	"github.com/quartet-operators/quartet/storage-client-operator/test/simulator/odfprovider"
)

// front is a server with the consumer "shop", which is invited with the ticket t1.
type front struct {
	*WithT
	pb.OCSProviderClient
	ctx    context.Context
	server *server.Server
}

func startServer(t *testing.T) front {
	t.Parallel()
	g := NewWithT(t)
	api := adminOf(t, env)
	namespace := env.Namespace(t)
	own, err := keys.Ensure(t.Context(), api, api, namespace)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(api.Create(t.Context(), consumerOf("{metadata: {namespace: "+namespace+"}, spec: {state: Invited}}"))).To(Succeed())
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())

	s := &server.Server{
		Offer:     server.Offer{BlockPools: []string{"rbd", "ssd"}},
		Namespace: namespace,
		Keys:      own,
		Client:    api,
		Live:      api,
	}

	go func() { _ = s.Serve(t.Context(), listener) }()
	conn, err := grpc.NewClient(listener.Addr().String(), grpc.WithTransportCredentials(credentials.NewTLS(&tls.Config{InsecureSkipVerify: true})))
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() { _ = conn.Close() })

	return front{g, pb.NewOCSProviderClient(conn), t.Context(), s}
}

func (f front) ticket(id string, validFor time.Duration) string {
	signed, err := ticket.Sign(ticket.Ticket{ID: id, Expiry: time.Now().Add(validFor).Unix()}, f.server.Keys.Signer)
	f.Expect(err).NotTo(HaveOccurred())

	return signed.Text()
}

func (f front) apply(text, name string) (*pb.Consumer, error) {
	return f.OnboardConsumer(f.ctx, &pb.Application{Ticket: text, Name: name, Version: "4.16.3"})
}

func (f front) onboard() string {
	id, err := f.apply(f.ticket("t1", time.Hour)+"\n", "one")
	f.Expect(err).NotTo(HaveOccurred())
	f.Expect(f.AcknowledgeOnboarding(f.ctx, id)).Error().NotTo(HaveOccurred())

	return id.GetId()
}

func refusal(code codes.Code, words string) OmegaMatcher {
	return MatchError(And(ContainSubstring("code = "+code.String()), ContainSubstring(words)))
}

func TestABadTicketIsRefusedWithItsCause(t *testing.T) {
	f := startServer(t)
	f.Expect(f.apply(f.ticket("t1", -time.Minute), "one")).Error().To(refusal(codes.InvalidArgument, "expired at"))
	f.Expect(f.apply(odfprovider.Ticket(ticket.Ticket{ID: "t1"}), "one")).Error().To(refusal(codes.InvalidArgument, "has not signed"))
	f.Expect(f.apply(f.ticket("t0", time.Hour), "one")).Error().To(refusal(codes.InvalidArgument, "withdrawn"))
	f.Expect(f.apply(strings.Repeat("a", 65<<10), "one")).Error().To(refusal(codes.ResourceExhausted, "larger than max"))
	f.Expect(f.OnboardConsumer(f.ctx, &pb.Application{Version: "4.19.0"})).Error().To(refusal(codes.FailedPrecondition, "4.16 to 4.18"))
	f.Expect(f.onboard()).NotTo(BeEmpty(), "none of that has spent it")
}

func TestATicketIsSpentOnceHoweverItIsWrapped(t *testing.T) {
	f := startServer(t)
	text := f.ticket("t1", time.Hour)
	var winners sync.Map
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			if id, err := f.apply(text[:i+1]+"\n"+text[i+1:], fmt.Sprint("cluster-", i)); err == nil {
				winners.Store(fmt.Sprint("cluster-", i), id)
			}
		})
	}

	group.Wait()
	f.Expect(maps.Collect(winners.Range)).To(HaveLen(1))

	for name, id := range winners.Range {
		f.Expect(f.apply(text, name.(string))).To(HaveField("Id", id.(*pb.Consumer).GetId()),
			"until it is acknowledged, the winner may ask again")
		f.Expect(f.AcknowledgeOnboarding(f.ctx, id.(*pb.Consumer))).Error().NotTo(HaveOccurred())
		f.Expect(f.apply(text, name.(string))).Error().To(refusal(codes.AlreadyExists, "has been used"))
	}
}

func TestAFloodIsRefusedAndLocksNobodyOut(t *testing.T) {
	f := startServer(t)
	f.Eventually(func() error {
		_, err := f.apply("a.b", "one")
		return err
	}).WithTimeout(time.Minute).WithPolling(0).Should(refusal(codes.ResourceExhausted, "too many"))

	f.Expect(f.ReportStatus(f.ctx, &pb.Heartbeat{ConsumerId: f.onboard()})).Error().NotTo(HaveOccurred())
}

func TestNoWordOfAClientBecomesANameInCeph(t *testing.T) {
	f := startServer(t)
	id := f.onboard()
	fulfill := func(name, profile string) error {
		_, err := f.FulfillStorageClaim(f.ctx, &pb.Claim{
			ConsumerId: id,
			Type:       pb.Claim_TYPE_BLOCK,
			Name:       name,
			Profile:    profile,
		})

		return err
	}

	f.Expect(fulfill("--yes-i-really-mean-it", "")).To(refusal(codes.InvalidArgument, "DNS name"))
	f.Expect(fulfill("a", "--pool=other")).To(refusal(codes.InvalidArgument, "one of: rbd, ssd"))
	f.Expect(fulfill("a", "ssd")).To(Succeed())
	f.Expect(fulfill("a", "rbd")).To(refusal(codes.AlreadyExists, "another type, profile"))
	f.Expect(f.FulfillStorageClaim(f.ctx, &pb.Claim{ConsumerId: id, Name: "b"})).Error().To(refusal(codes.FailedPrecondition, "no storage of that type"))
	f.Expect(f.GetStorageClaimConfig(f.ctx, &pb.ClaimName{ConsumerId: id, Name: "a"})).Error().To(refusal(codes.Unavailable, share.Name(tenant, "a")))
	f.Expect(ceph.Commands{}.Inspect(f.ctx, ceph.Location{Name: "a", Pool: "--help"})).Error().To(MatchError(ContainSubstring("no plain name")))
}

func TestAConsumerOverItsQuotaGetsNoFurtherClaim(t *testing.T) {
	f := startServer(t)
	c := &storage.StorageConsumer{}
	id := f.onboard()
	f.Expect(f.server.Client.Get(f.ctx, client.ObjectKey{Namespace: f.server.Namespace, Name: "shop"}, c)).To(Succeed())
	c.Spec.Quota = new(resource.MustParse("1Gi"))
	f.Expect(f.server.Client.Update(f.ctx, c)).To(Succeed())
	c.Status.Used = new(resource.MustParse("2Gi"))
	f.Expect(f.server.Client.Status().Update(f.ctx, c)).To(Succeed())

	f.Expect(f.FulfillStorageClaim(f.ctx, &pb.Claim{
		ConsumerId: id,
		Type:       pb.Claim_TYPE_BLOCK,
		Name:       "a",
	})).Error().To(refusal(codes.FailedPrecondition, "over its quota: it uses 2Gi of 1Gi"))
}

func TestLostKeysAreNotReplacedUnasked(t *testing.T) {
	f := startServer(t)
	api := f.server.Client
	namespace := f.server.Namespace
	f.Expect(api.Delete(f.ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: keys.SecretName}})).To(Succeed())
	f.Expect(keys.Ensure(f.ctx, api, api, namespace)).Error().To(MatchError(ContainSubstring("Restore it")))
}
