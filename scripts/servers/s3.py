"""SeaweedFS as an S3 server. Clients get its endpoint and made-up keys explicitly, so that they look nowhere else."""

import json
from contextlib import suppress

from pyarrow import fs

from servers.processes import FETCHED, HOST, Daemons, answers, free_ports

BUCKET, KEY, SECRET, REGION = "bucket", "made-up-key", "made-up-secret", "us-east-1"
S3A_JARS = str(FETCHED / "s3a" / "*")


class S3:
    def __init__(self, daemons: Daemons) -> None:
        names = [f"-{service}.port{kind}" for service in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.port, self.endpoint = ports["-s3.port"], f"http://{HOST}:{ports['-s3.port']}"
        user = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
        (daemons.folder / "users.json").write_text(json.dumps({"identities": [user]}))
        options = "-s3 -s3.config=users.json -s3.port.iceberg=0 -dir=. -master.volumeSizeLimitMB=512 -volume.max=100"
        daemons.start(
            "seaweedfs",
            *(FETCHED / "seaweedfs/bin/weed", "server", f"-ip={HOST}", f"-ip.bind={HOST}", "-master.telemetry=false"),
            *options.split(),
            *(f"{name}={port}" for name, port in ports.items()),
        )
        daemons.wait_until(lambda: answers(self.port) and self._has_bucket())

    def client(self, endpoint: str | None = None, attempts: int = 1) -> fs.S3FileSystem:
        keys = {
            "access_key": KEY,
            "secret_key": SECRET,
            "region": REGION,
            "request_timeout": 60,
            "allow_delayed_open": True,
        }
        retries = fs.AwsStandardS3RetryStrategy(max_attempts=attempts)
        return fs.S3FileSystem(
            endpoint_override=endpoint or self.endpoint, allow_bucket_creation=True, retry_strategy=retries, **keys
        )

    def environment(self, endpoint: str | None = None) -> dict[str, str]:
        """For s3:// paths."""
        keys = {
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": REGION,
            "AWS_REGION": REGION,
        }
        return keys | {"AWS_ENDPOINT_URL": endpoint or self.endpoint, "AWS_EC2_METADATA_DISABLED": "true"}

    def hadoop_settings(self) -> dict[str, str]:
        """For s3a:// paths."""
        return {
            "fs.s3a.endpoint": self.endpoint,
            "fs.s3a.endpoint.region": REGION,
            "fs.s3a.path.style.access": "true",
            "fs.s3a.aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            "fs.s3a.access.key": KEY,
            "fs.s3a.secret.key": SECRET,
        }

    def _has_bucket(self) -> bool:
        with suppress(OSError):
            self.client().create_dir(BUCKET)
            with self.client().open_output_stream(f"{BUCKET}/ready") as stream:
                stream.write(bytes(1 << 20))  # so much needs a volume, which comes later than the port
            return True
        return False
