# Build from the project's root: docker build -f serving/Dockerfile -t tfgec:0.2.0 .
FROM python:3.11-slim-bookworm

RUN --mount=target=/source \
    grep -v '^-e' /source/requirements.txt > /tmp/versions.txt \
    && pip install --no-cache-dir --constraint /tmp/versions.txt /source \
    && useradd --create-home --uid 10001 tfgec

USER 10001
WORKDIR /home/tfgec
EXPOSE 8500 8501
HEALTHCHECK --start-period=2m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8501/healthz')"]

# It refuses to start without TFGEC_API_KEY or --allow-unauthenticated.
ENTRYPOINT ["tfgec", "serve", "--host=0.0.0.0"]
