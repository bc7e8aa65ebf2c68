# `dev` is the dev container. `grader` adds this copy and its packages, to grade with no network.
FROM node:24-bookworm AS dev
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap procps \
  && rm -rf /var/lib/apt/lists/*
USER node

FROM dev AS grader
COPY --chown=node . /home/node/workbook
WORKDIR /home/node/workbook
RUN npm ci --include=dev --ignore-scripts && node wb --version
