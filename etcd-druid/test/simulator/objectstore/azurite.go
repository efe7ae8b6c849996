package objectstore

import (
	"context"
	"encoding/base64"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"
)

const azureAccount = "testaccount"

var azureKey = base64.StdEncoding.EncodeToString([]byte("the test account's key"))

type azurite struct{ address string }

func startAzurite(t testing.TB) azurite {
	t.Helper()
	return azurite{program{
		name:  "azurite-blob",
		env:   []string{"AZURITE_ACCOUNTS=" + azureAccount + ":" + azureKey},
		ports: 1,
		args: func(dir string, ports []string) []string {
			return []string{"--blobHost", loopback, "--blobPort", ports[0], "--location", dir, "--silent", "--disableTelemetry", "--skipApiVersionCheck"}
		},
		ready: func(ctx context.Context, address string) error {
			_, err := azurite{address}.client(t, randomName()).Create(ctx, nil)
			return err
		},
	}.start(t)}
}

func (a azurite) client(t testing.TB, name string) *container.Client {
	t.Helper()
	key, err := container.NewSharedKeyCredential(azureAccount, azureKey)
	check(t, err)
	options := container.ClientOptions{ClientOptions: azcore.ClientOptions{Retry: policy.RetryOptions{MaxRetries: -1}}}
	client, err := container.NewClientWithSharedKeyCredential("http://"+a.address+"/"+azureAccount+"/"+name, key, &options)
	check(t, err)

	return client
}

func (a azurite) provide(t testing.TB, server *Server) {
	t.Helper()
	_, err := a.client(t, server.Location.Container).Create(t.Context(), nil)
	check(t, err)
	secret := func(key string) map[string][]byte {
		return map[string][]byte{"storageAccount": []byte(azureAccount), "storageKey": []byte(key)}
	}
	server.Proxy, server.Secret = newProxy(t, forwardTo(a.address)), secret(azureKey)
	server.WrongSecret = secret(base64.StdEncoding.EncodeToString([]byte("another key")))
}

// Azure is an administrator's client, which goes round the proxy.
func (s Server) Azure(t testing.TB) *container.Client {
	t.Helper()
	return s.service.(azurite).client(t, s.Location.Container)
}
