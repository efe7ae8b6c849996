package traffic

import (
	"context"
	"crypto/tls"

	pb "go.etcd.io/etcd/api/v3/etcdserverpb"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
)

// Member is a connection to one etcd member. It is bare gRPC, because etcd's own client retries and
// balances, which would hide who answered and how often a write was sent.
type Member struct {
	pb.KVClient
	pb.ClusterClient
	pb.MaintenanceClient
	pb.WatchClient
	pb.LeaseClient

	conn *grpc.ClientConn
}

// Dial prepares a connection, with TLS unless config is nil. The first call opens it.
func Dial(address string, config *tls.Config) (*Member, error) {
	transport := insecure.NewCredentials()
	if config != nil {
		transport = credentials.NewTLS(config)
	}

	conn, err := grpc.NewClient("passthrough:///"+address, grpc.WithTransportCredentials(transport), grpc.WithNoProxy())
	if err != nil {
		return nil, err
	}

	return &Member{pb.NewKVClient(conn), pb.NewClusterClient(conn), pb.NewMaintenanceClient(conn), pb.NewWatchClient(conn), pb.NewLeaseClient(conn), conn}, nil
}

// Close ends the connection.
func (m *Member) Close() { _ = m.conn.Close() }

// Ledger returns the keys of the ledger that this member holds, by a linearizable read.
func (m *Member) Ledger(ctx context.Context) ([]string, error) {
	response, err := m.Range(ctx, &pb.RangeRequest{
		Key:      []byte(ledgerPrefix),
		RangeEnd: []byte(ledgerEnd),
		KeysOnly: true,
	})
	if err != nil {
		return nil, err
	}

	keys := make([]string, len(response.Kvs))
	for i, kv := range response.Kvs {
		keys[i] = string(kv.Key)
	}

	return keys, nil
}

// do sends the request once. It returns the key's value from just before, and who answered.
func (m *Member) do(ctx context.Context, r request) (seen string, header *pb.ResponseHeader, err error) {
	key := []byte(r.key)
	txn := &pb.TxnRequest{}
	get := &pb.RequestOp{Request: &pb.RequestOp_RequestRange{RequestRange: &pb.RangeRequest{Key: key}}}
	txn.Success = []*pb.RequestOp{get}
	txn.Failure = []*pb.RequestOp{get}
	if r.write != "" {
		put := &pb.PutRequest{Key: key, Value: []byte(r.write)}
		txn.Success = append(txn.Success, &pb.RequestOp{Request: &pb.RequestOp_RequestPut{RequestPut: put}})
	}

	if r.expect != "" {
		txn.Compare = []*pb.Compare{{
			Key:         key,
			Target:      pb.Compare_VALUE,
			TargetUnion: &pb.Compare_Value{Value: []byte(r.expect)},
		}}
	}

	response, err := m.Txn(ctx, txn)
	if err != nil {
		return "", nil, err
	}

	for _, kv := range response.Responses[0].GetResponseRange().GetKvs() {
		seen = string(kv.Value)
	}

	return seen, response.Header, nil
}
