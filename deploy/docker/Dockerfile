# The official PHP image with the drucron extension. From drucron's source folder:
#
#   docker build -f deploy/docker/Dockerfile -t php-drucron .
#   docker build -f deploy/docker/Dockerfile --build-arg BASE=drupal:11-fpm -t drupal-drucron .
#
# Then build the site's image FROM that one.
ARG BASE=php:8.4-fpm

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends libmariadb-dev libmariadb-dev-compat
COPY . /usr/src/drucron
WORKDIR /usr/src/drucron
RUN phpize && ./configure && make -j"$(nproc)" && make install INSTALL_ROOT=/built

FROM ${BASE}
RUN apt-get update && apt-get install -y --no-install-recommends libmariadb3 && rm -rf /var/lib/apt/lists/*
COPY --from=build /built/ /
RUN docker-php-ext-enable drucron
