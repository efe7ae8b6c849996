package connect

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob/container"

	"github.com/quartet-operators/quartet/etcd-druid/internal/backup/store"
)

type azureContainer struct {
	client   *container.Client
	pageSize *int32
}

func newAzure(s session) (driver, error) {
	account := s.Azure
	if s.dir == "" {
		account = store.AzureSettings{Account: os.Getenv("AZURE_STORAGE_ACCOUNT"), Key: os.Getenv("AZURE_STORAGE_KEY")}
	}

	if account.Account == "" && (s.Endpoint == "" || account.Key != "") {
		return nil, plainf(
			"no storage account is named; give the store a Secret or an endpoint, or set AZURE_STORAGE_ACCOUNT")
	}

	address := azureService(s.Endpoint, account.Account) + "/" + url.PathEscape(s.location.Container)

	options := container.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: s.transport.client(),
		Retry:     policy.RetryOptions{MaxRetries: attempts - 1, RetryDelay: retryPause},
	}}

	if account.Key != "" {
		key, err := container.NewSharedKeyCredential(account.Account, account.Key)
		if err != nil {
			return nil, plainf("the storage account's key is not in base64")
		}

		client, err := container.NewClientWithSharedKeyCredential(address, key, &options)

		return azureContainer{client, &s.pageSize}, err
	}

	identity, err := azidentity.NewDefaultAzureCredential(&azidentity.DefaultAzureCredentialOptions{ClientOptions: options.ClientOptions})
	if err != nil {
		return nil, noIdentity(err, azureRemedy)
	}

	client, err := container.NewClient(address, explainedIdentity{identity}, &options)

	return azureContainer{client, &s.pageSize}, err
}

// azureService has the account in its host's name or, as emulators want it, in its path.
func azureService(endpoint, account string) string {
	_, host, _ := strings.Cut(endpoint, "://")
	if account != "" && hasNoSubdomains(endpoint) && !strings.Contains(host, "/") && !strings.HasPrefix(host, account+".") {
		return endpoint + "/" + account
	}

	return cmp.Or(endpoint, "https://"+account+".blob.core.windows.net")
}

const azureRemedy = "give the store a Secret, or the pod an Azure workload identity"

type explainedIdentity struct{ azcore.TokenCredential }

func (i explainedIdentity) GetToken(
	ctx context.Context, options policy.TokenRequestOptions,
) (azcore.AccessToken, error) {
	token, err := i.TokenCredential.GetToken(ctx, options)
	if err != nil {
		return token, noIdentity(err, azureRemedy)
	}

	return token, nil
}

func azureError(err error) error {
	answer, answered := errors.AsType[*azcore.ResponseError](err)
	if !answered {
		return err
	}

	switch answer.ErrorCode {
	case "ContainerNotFound":
		return errNoBucket
	case "BlobNotFound":
		return store.ErrNotFound
	case "BlobImmutableDueToPolicy", "BlobImmutableDueToLegalHold":
		return store.ErrLocked
	}

	return refusal{answer.StatusCode, answer.ErrorCode}
}
