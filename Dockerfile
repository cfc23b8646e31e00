FROM python:3.13-slim

# `--build-arg EXTRAS=[models]` adds sentence-transformers, and several gigabytes.
ARG EXTRAS=""
RUN --mount=type=bind,target=/source pip install --no-cache-dir "/source${EXTRAS}"

RUN useradd --create-home kosgraph
USER kosgraph
WORKDIR /home/kosgraph

EXPOSE 8000
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/ready')"]
ENTRYPOINT ["kosgraph"]
CMD ["serve", "--host", "0.0.0.0"]
